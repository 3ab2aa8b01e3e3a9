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
_Static_assert(INDEX_BITS <= 8, "the window is too wide for an index of one byte");

INLINE uint64_t window_of(const uint64_t a[PART_WORDS], unsigned window) {
    unsigned position = WINDOW_BITS * window;
    if (64 % WINDOW_BITS)
        return words_bits(a, PART_WORDS, position, WINDOW_BITS);
    return a[position / 64] >> position % 64 & ((1 << WINDOW_BITS) - 1);
}

// The same for all windows at once. A window of `negative` is 1 or 0; that of digits[0] is its digit div 2,
// below a bit to ignore.
INLINE void recode_words(uint64_t digits[DIMENSION][PART_WORDS], uint64_t negative[PART_WORDS],
                         const sub_scalars *k) {
    static const uint64_t lower_windows[PART_WORDS] =
        LOWER_WINDOWS; // The lowest bit of each but the top one.
    const uint64_t all_ones = (1 << WINDOW_BITS) - 1;
    uint64_t flips[PART_WORDS];

    // An odd k is the sum of +-2^e, with the signs given by the bits of k div 2 and a leading 1.
    words_shift_right(negative, k->magnitude[0], WINDOW_BITS, PART_WORDS);
    for (int i = 0; i < PART_WORDS; i++)
        negative[i] = ~negative[i] & lower_windows[i];
    words_mul(flips, PART_WORDS, &all_ones, 1, negative, PART_WORDS);

    // In a negative window -digit = (digit ^ flips) - flips, so the digits are (k + flips) ^ flips.
    words_shift_right(digits[0], k->magnitude[0], 1, PART_WORDS);
    for (int j = 0; j < DIMENSION; j++) {
        if (j > 0)
            words_add(digits[j], k->magnitude[j], flips, PART_WORDS);
        for (int i = 0; i < PART_WORDS; i++)
            digits[j][i] ^= flips[i];
    }
}

INLINE uint64_t window_index(uint64_t digits[DIMENSION][PART_WORDS], unsigned window) {
    uint64_t index = window_of(digits[0], window) % (1 << (WINDOW_BITS - 1));
    UNROLLED for (int j = 1; j < DIMENSION; j++) index |= window_of(digits[j], window)
                                                          << (WINDOW_BITS * j - 1);
    return index;
}

INLINE void recode(column out[WINDOWS], const sub_scalars *k) {
    uint64_t digits[DIMENSION][PART_WORDS], negative[PART_WORDS];
    recode_words(digits, negative, k);
    for (int i = 0; i < WINDOWS; i++)
        out[i] = (column){(uint8_t)window_index(digits, i), (uint8_t)window_of(negative, i)};
}

#endif
