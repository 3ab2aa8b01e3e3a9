// Fixed-base multiplication on an Edwards curve. The four passes of the comb run at once, one in each lane.
#include "lanes.h"
#include "comb_lanes.h"
#include "multiply.h"

// The point of one lane, with its coordinates in all four.
INLINE void spread_lane(fe_quad *out, const four_points *p, int lane) {
    const quad *x = (const quad *)&p->x, *y = (const quad *)&p->y;
    const quad *z = (const quad *)&p->z, *t = (const quad *)&p->t;
    UNROLLED for (int i = 0; i < FE_DEGREE; i++) {
        UNROLLED for (int k = 0; k < QUAD_LIMBS; k++) {
            ((quad *)out)[i].limb[k] = (four_doubles){x[i].limb[k][lane], y[i].limb[k][lane],
                                                      z[i].limb[k][lane], t[i].limb[k][lane]};
        }
    }
}

void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    uint64_t negative[4] = {0};
    four_points sums;
    comb_passes(&sums, negative, k);

    fe_quad total, pass;
    spread_lane(&total, &sums, 3);
    for (int lane = 2; lane >= 0; lane--) {
        spread_lane(&pass, &sums, lane);
        quad_entry(&pass, &pass);
        quad_double(&total, &total);
        lanes_negate_if(&total, negative[lane] ^ negative[lane + 1]);
        quad_add(&total, &total, &pass);
    }
    lanes_negate_if(&total, negative[0]);
    point_from_lanes(out, &total);
}
