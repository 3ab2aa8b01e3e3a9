// Fixed-base multiplication on an Edwards curve. The four passes of the comb run at once, one in each lane.
#include "comb.h"
#include "comb_table.h"
#include "lanes.h"
#include "multiply.h"

_Static_assert(COMB_SPACING == 4, "a pass for each lane");

// As the kernels read them. `negative` is the sign of each lane's last digit.
INLINE lane_bits next_digits(uint64_t negative[4], const comb_signs *signs, int block) {
    four_words digits;
    UNROLLED for (int lane = 0; lane < 4; lane++) {
        uint64_t negate, index = comb_digit(&negate, signs, block, lane);
        uint64_t upper = (negate ^ negative[lane]) << 63 | index / 4 << (66 - COMB_TEETH);
        digits[lane] = upper | (index % 4 * 0x200000002 + 0x100000000);
        negative[lane] = negate;
    }
    return (lane_bits){digits};
}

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
    comb_signs signs;
    four_points sums;
    comb_recode(&signs, k);
    lane_bits digits = next_digits(negative, &signs, 0);
    four_comb_start(&sums, comb_table[0], &digits);
    UNROLLED for (int block = 1; block < COMB_BLOCKS; block++) {
        digits = next_digits(negative, &signs, block);
        four_comb_add(&sums, &sums, comb_table[block], &digits);
    }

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
