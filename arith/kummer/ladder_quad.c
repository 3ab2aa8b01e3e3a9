// The ladder with the coordinates (y, x, t, z) of a point in the four lanes.
#include "ladder.h"

#include "quad_kernels.h"

void ladder_weights(theta *out, const theta *p) {
    theta_cofactors(out, p);
}

static void spread(quad *out, const theta *p) {
    lanes_gather(out, &p->y, &p->x, &p->t, &p->z);
}

void ladder(theta *product, theta *successor, const uint64_t k[SCALAR_WORDS], const theta *weights) {
    static const theta identity = THETA_IDENTITY;
    uint64_t swaps[SCALAR_WORDS];
    theta base;
    quad_rungs state;
    quad difference;
    theta_cofactors(&base, weights);
    spread(&state.twice, &identity);
    spread(&state.total, &base);
    spread(&difference, weights);
    ladder_swaps(swaps, k);

    for (int i = SCALAR_WORDS - 1; i >= 0; i--) {
        const int steps = i == SCALAR_WORDS - 1 ? LADDER_BITS % 64 : 64;
        lane_bits bits = same_bits(swaps[i] << (64 - steps));
        ladder_steps(&state, &difference, &bits, steps);
    }

    rungs last;
    for (int i = 0; i < 4; i++) {
        lane_get((fe *)&last + i, &state.twice, i ^ 1);
        lane_get((fe *)&last + 4 + i, &state.total, i ^ 1);
    }
    ladder_finish(product, successor, &last, k);
}
