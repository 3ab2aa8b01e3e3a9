// The ladder, one field operation at a time.
#include "ladder.h"

// A first weight of 1 saves a product in every step, which repays the inversion.
void ladder_weights(theta *out, const theta *p) {
    ratios r;
    theta_to_ratios(&r, p);
    *out = (theta){{{1}}, r.y, r.z, r.t};
}

void ladder(theta *product, theta *successor, const uint64_t k[SCALAR_WORDS], const theta *weights) {
    static const theta identity = THETA_IDENTITY;
    const ratios difference = {weights->y, weights->z, weights->t};
    uint64_t swaps[SCALAR_WORDS];
    theta base;
    theta_cofactors(&base, weights);
    ladder_swaps(swaps, k);
    rungs state = {identity.x, identity.y, identity.z, identity.t, base.x, base.y, base.z, base.t};
    for (int position = LADDER_BITS - 1; position >= 0; position--)
        ladder_step(&state, &difference, words_bits(swaps, SCALAR_WORDS, position, 1));
    ladder_finish(product, successor, &state, k);
}
