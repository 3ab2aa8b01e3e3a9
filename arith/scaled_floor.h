// Multiplication by the fixed-point constants that stand in for a division by the order.
#ifndef SCALED_FLOOR_H
#define SCALED_FLOOR_H

#include "scalar.h"

// Each is rounded up, in two's complement, with PRECISION_WORDS words after the point.
static const uint64_t multipliers[][PRECISION_WORDS + PART_WORDS] = MULTIPLIERS;

// out = floor(x * multipliers[which]) modulo 2^(64 PART_WORDS). Returns the first bit after the point.
INLINE uint64_t scaled_floor(uint64_t out[PART_WORDS], const uint64_t *x, int count, int which) {
    uint64_t product[PRECISION_WORDS + PART_WORDS];
    words_mul(product, PRECISION_WORDS + PART_WORDS, x, count, multipliers[which],
              PRECISION_WORDS + PART_WORDS);
    UNROLLED for (int i = 0; i < PART_WORDS; i++) out[i] = product[PRECISION_WORDS + i];
    return product[PRECISION_WORDS - 1] >> 63;
}

#endif
