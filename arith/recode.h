// Sign-aligned regular recoding (Faz-Hernandez, Longa and Sanchez), for any dimension and window width.
//
// With w = WINDOW_BITS, sub-scalar j is the sum over the windows i of sign[i] digit[j][i] 2^(w i), where
// 0 <= digit < 2^w and the digits of sub-scalar 0 are odd. So no column is zero, and one table serves both
// signs.
#ifndef RECODE_H
#define RECODE_H

#include "decompose.h"

#define INDEX_BITS (DIMENSION * WINDOW_BITS - 1)

// `index` is the digits of the window side by side, sub-scalar 0 lowest, less the bit that is always 1.
typedef struct {
    uint8_t index, negative;
} column;

INLINE void recode(column out[WINDOWS], const sub_scalars *k) {
    const uint64_t all_ones = (1 << WINDOW_BITS) - 1, top_bit = 1 << (WINDOW_BITS - 1);
    uint64_t carry[DIMENSION] = {0};
    for (int i = 0; i < WINDOWS; i++) {
        // An odd k is the sum of +-2^e, with the signs given by the bits of k div 2 and a leading 1.
        uint64_t signs = words_bits(k->magnitude[0], PART_WORDS, WINDOW_BITS * i + 1, WINDOW_BITS);
        signs |= i == WINDOWS - 1 ? top_bit : 0;
        uint64_t flip = ((signs >> (WINDOW_BITS - 1)) - 1) & all_ones;
        uint64_t index = (signs ^ flip) - top_bit;
        // In a negative window -digit = (digit ^ flip) - flip, so the digits are (k + flips) ^ flips.
        UNROLLED for (int j = 1; j < DIMENSION; j++) {
            uint64_t sum =
                words_bits(k->magnitude[j], PART_WORDS, WINDOW_BITS * i, WINDOW_BITS) + flip + carry[j];
            carry[j] = sum >> WINDOW_BITS;
            index |= ((sum ^ flip) & all_ones) << (WINDOW_BITS * j - 1);
        }
        out[i] = (column){(uint8_t)index, (uint8_t)(flip & 1)};
    }
}

#endif
