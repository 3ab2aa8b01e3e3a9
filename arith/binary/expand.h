// Müller's expansion of a scalar in the map Phi of point_frobenius, which has Phi^2 - TRACE Phi + RADIX = 0.
// The digits are at most RADIX/2 in size, lowest first.
#ifndef EXPAND_H
#define EXPAND_H

#include "decompose.h"

enum { LARGEST_DIGIT = RADIX / 2, RADIX_BITS = __builtin_ctz(RADIX) };

// s[0] + s[1] Phi, in two's complement.
typedef struct {
    uint64_t s[2][PART_WORDS];
} remainder_pair;

// A short remainder of k modulo Phi^degree - 1, or the factor of it that kills the points of odd order.
INLINE void expansion_start(remainder_pair *out, const uint64_t k[SCALAR_WORDS]) {
    static const uint64_t zero[PART_WORDS];
    sub_scalars parts;
    decompose(&parts, k);
    UNROLLED for (int j = 0; j < 2; j++)
        words_add_or_sub(out->s[j], zero, parts.magnitude[j], parts.negative[j], PART_WORDS);
}

// Takes off the digit d = s[0] - RADIX h, and divides by Phi: what is left is s[1] + TRACE h - h Phi.
INLINE int expansion_step(remainder_pair *rest) {
    static const uint64_t zero[PART_WORDS], bias[PART_WORDS] = {LARGEST_DIGIT - 1},
                                            size = TRACE < 0 ? -TRACE : TRACE;
    uint64_t h[PART_WORDS], multiple[PART_WORDS];
    words_add(h, rest->s[0], bias, PART_WORDS);
    int digit = (int)(h[0] % RADIX) - (LARGEST_DIGIT - 1);
    uint64_t sign = -(h[PART_WORDS - 1] >> 63);
    words_shift_right(h, h, RADIX_BITS, PART_WORDS);
    h[PART_WORDS - 1] |= sign << (64 - RADIX_BITS);
    words_mul(multiple, PART_WORDS, h, PART_WORDS, &size, 1);
    words_add_or_sub(rest->s[0], rest->s[1], multiple, TRACE < 0, PART_WORDS);
    words_sub(rest->s[1], zero, h, PART_WORDS);
    return digit;
}

// Always DIGITS digits, in constant time. scripts/curvebench_scripts/derive/expansion.py proves that the
// remainder's parts end as digits, so no loop needs an exit test.
INLINE void expand(int8_t digits[DIGITS], const uint64_t k[SCALAR_WORDS]) {
    remainder_pair rest;
    expansion_start(&rest, k);
    for (int i = 0; i < DIGITS - 2; i++)
        digits[i] = (int8_t)expansion_step(&rest);
    digits[DIGITS - 2] = (int8_t)rest.s[0][0];
    digits[DIGITS - 1] = (int8_t)rest.s[1][0];
}

#endif
