// Müller's expansion of a scalar in the map Phi of point_frobenius, which has Phi^2 - TRACE Phi + RADIX = 0.
// The digits are at most RADIX/2 in size, lowest first.
#ifndef EXPAND_H
#define EXPAND_H

#include "decompose.h"

enum {
    LARGEST_DIGIT = RADIX / 2,
    RADIX_BITS = __builtin_ctz(RADIX),
    LIMB_BITS = 52,
    LIMBS = (PART_BITS + LIMB_BITS - 1) / LIMB_BITS
};

// s[0] + s[1] Phi, in signed limbs that are never carried. Each pair of limbs takes the same steps, as if
// with digits below RADIX 2^LIMB_BITS, so it stays below 2^(LIMB_BITS + 6).
typedef struct {
    int64_t s[2][LIMBS];
} remainder_pair;

// A short remainder of k modulo the factor of Phi^degree - 1 that kills the points of odd order.
INLINE void expansion_start(remainder_pair *out, const uint64_t k[SCALAR_WORDS]) {
    sub_scalars parts;
    decompose(&parts, k);
    UNROLLED for (int j = 0; j < 2; j++) {
        uint64_t sign = word_mask(parts.negative[j]);
        UNROLLED for (int i = 0; i < LIMBS; i++) out->s[j][i] =
            (int64_t)((words_bits(parts.magnitude[j], PART_WORDS, LIMB_BITS * i, LIMB_BITS) ^ sign) - sign);
    }
}

// Takes off the digit d = s[0] - RADIX h, and divides by Phi: what is left is s[1] + TRACE h - h Phi.
INLINE int expansion_step(remainder_pair *rest) {
    int64_t *s0 = rest->s[0], *s1 = rest->s[1];
    s0[0] += LARGEST_DIGIT - 1;
    int digit = (int)(s0[0] & (RADIX - 1)) - (LARGEST_DIGIT - 1);
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        int64_t from_above = i + 1 < LIMBS ? s0[i + 1] & (RADIX - 1) : 0;
        int64_t h = (s0[i] >> RADIX_BITS) + (from_above << (LIMB_BITS - RADIX_BITS));
        s0[i] = s1[i] + TRACE * h;
        s1[i] = -h;
    }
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
