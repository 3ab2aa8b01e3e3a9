// The comb of comb.h with its four passes at once, one in each lane. Declare the group's kernels first.
#ifndef COMB_LANES_H
#define COMB_LANES_H

#include "comb.h"
#include "comb_table.h"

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

// [k]G is the sum of [2^lane] of each lane's point, negated where `negative` says so. That must start as 0.
INLINE void comb_passes(four_points *sums, uint64_t negative[4], const uint64_t k[SCALAR_WORDS]) {
    comb_signs signs;
    comb_recode(&signs, k);
    lane_bits digits = next_digits(negative, &signs, 0);
    four_comb_start(sums, comb_table[0], &digits);
    UNROLLED for (int block = 1; block < COMB_BLOCKS; block++) {
        digits = next_digits(negative, &signs, block);
        four_comb_add(sums, sums, comb_table[block], &digits);
    }
}

#endif
