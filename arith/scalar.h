// Integers modulo the group's order r, in constant time.
#ifndef SCALAR_H
#define SCALAR_H

#include "parameters.h"
#include "word.h"

#define SCALAR_BYTES GROUP_SCALAR_BYTES
#define SCALAR_WORDS ((SCALAR_BYTES + 7) / 8)

static const uint64_t group_order[SCALAR_WORDS + 1] = GROUP_ORDER;

// out = x mod r, for x of one to two times SCALAR_WORDS. The quotient by Barrett's method is at most 1 too
// small.
INLINE void scalar_reduce(uint64_t out[SCALAR_WORDS], const uint64_t *x, int count) {
    static const uint64_t reciprocal[] = GROUP_ORDER_RECIPROCAL; // floor(2^(64 POINT) / r)
    enum {
        POINT = 2 * SCALAR_WORDS,
        LENGTH = sizeof reciprocal / sizeof *reciprocal,
        WIDE = SCALAR_WORDS + 1
    };
    uint64_t scaled[POINT + LENGTH], multiple[WIDE], rest[WIDE], less_r[WIDE];
    words_mul(scaled, count + LENGTH, x, count, reciprocal, LENGTH);
    words_mul(multiple, WIDE, scaled + POINT, count + LENGTH - POINT, group_order, SCALAR_WORDS);
    UNROLLED for (int i = 0; i < WIDE; i++) rest[i] = i < count ? x[i] : 0;
    words_sub(rest, rest, multiple, WIDE);
    uint64_t below_r = words_sub(less_r, rest, group_order, WIDE);
    words_select(out, rest, less_r, below_r, SCALAR_WORDS);
}

// out = a b + c mod r, for any words.
INLINE void scalar_multiply_add(uint64_t out[SCALAR_WORDS], const uint64_t a[SCALAR_WORDS],
                                const uint64_t b[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS]) {
    uint64_t sum[2 * SCALAR_WORDS], addend[2 * SCALAR_WORDS] = {0};
    UNROLLED for (int i = 0; i < SCALAR_WORDS; i++) addend[i] = c[i];
    words_mul(sum, 2 * SCALAR_WORDS, a, SCALAR_WORDS, b, SCALAR_WORDS);
    words_add(sum, sum, addend, 2 * SCALAR_WORDS);
    scalar_reduce(out, sum, 2 * SCALAR_WORDS);
}

#endif
