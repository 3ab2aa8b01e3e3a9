// A sum with its coordinates in four lanes, on the lanes.h of any curve.
//
// P - Q = -(-P + Q), so four-lane code negates a sum and never an entry. It keeps the sum times the sign of
// its last term, and negates it whenever that sign changes.
#ifndef SIGNED_LANES_H
#define SIGNED_LANES_H

#include "lanes.h"

INLINE void lanes_negate_if(fe_quad *p, uint64_t flag) {
    lane_bits negate = same_bits(flag << 63);
    quad_negate(p, p, &negate);
}

// The point of one lane, with its coordinates in all four.
INLINE void spread_lane(fe_quad *out, const fe_quad coordinates[4], int lane) {
    const quad *a = (const quad *)&coordinates[0], *b = (const quad *)&coordinates[1];
    const quad *c = (const quad *)&coordinates[2], *d = (const quad *)&coordinates[3];
    UNROLLED for (int i = 0; i < FE_DEGREE; i++) {
        UNROLLED for (int k = 0; k < QUAD_LIMBS; k++) {
            ((quad *)out)[i].limb[k] = (four_doubles){a[i].limb[k][lane], b[i].limb[k][lane],
                                                      c[i].limb[k][lane], d[i].limb[k][lane]};
        }
    }
}

// The sum of [2^lane] of each lane's point, negated where `negative` says so.
INLINE void sum_passes(point *out, const fe_quad coordinates[4], const uint64_t negative[4]) {
    fe_quad total, pass;
    spread_lane(&total, coordinates, 3);
    for (int lane = 2; lane >= 0; lane--) {
        spread_lane(&pass, coordinates, lane);
        quad_entry(&pass, &pass);
        quad_double(&total, &total);
        lanes_negate_if(&total, negative[lane] ^ negative[lane + 1]);
        quad_add(&total, &total, &pass);
    }
    lanes_negate_if(&total, negative[0]);
    point_from_lanes(out, &total);
}

#endif
