// Integers modulo the group's order r, in constant time.
#ifndef SCALAR_H
#define SCALAR_H

#include "parameters.h"
#include "word.h"

#define SCALAR_WORDS 4
#define SCALAR_BYTES 32

static const uint64_t group_order[SCALAR_WORDS + 1] = GROUP_ORDER;

// out = x mod r, for x of SCALAR_WORDS to 8 words. The quotient by Barrett's method is at most 1 too small.
INLINE void scalar_reduce(uint64_t out[SCALAR_WORDS], const uint64_t *x, int count) {
    static const uint64_t reciprocal[5] = GROUP_ORDER_RECIPROCAL; // floor(2^512 / r)
    uint64_t scaled[8 + 5], multiple[5], rest[5], less_r[5];
    words_mul(scaled, count + 5, x, count, reciprocal, 5);
    words_mul(multiple, 5, scaled + 8, count - 3, group_order, SCALAR_WORDS);
    UNROLLED for (int i = 0; i < 5; i++) rest[i] = i < count ? x[i] : 0;
    words_sub(rest, rest, multiple, 5);
    uint64_t below_r = words_sub(less_r, rest, group_order, 5);
    words_select(out, rest, less_r, below_r, SCALAR_WORDS);
}

// out = a b + c mod r, for any words.
INLINE void scalar_multiply_add(uint64_t out[SCALAR_WORDS], const uint64_t a[SCALAR_WORDS],
                                const uint64_t b[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS]) {
    uint64_t sum[2 * SCALAR_WORDS], addend[2 * SCALAR_WORDS] = {c[0], c[1], c[2], c[3]};
    words_mul(sum, 2 * SCALAR_WORDS, a, SCALAR_WORDS, b, SCALAR_WORDS);
    words_add(sum, sum, addend, 2 * SCALAR_WORDS);
    scalar_reduce(out, sum, 2 * SCALAR_WORDS);
}

#endif
