// Additive maps of a binary field, as matrices over F_2, in constant time.
#ifndef LINEAR_H
#define LINEAR_H

#include "field.h"
#include "lookup.h"

typedef uint64_t column_words __attribute__((vector_size(LOOKUP_VECTOR_BYTES), aligned(8), may_alias));

// matrix[64 words j + i] is word j of the image of bit i. `words` is a constant, at most FE_WORDS.
INLINE void linear_map(uint64_t *out, const uint64_t *in, const uint64_t *matrix, size_t words) {
    enum { LANES = LOOKUP_VECTOR_BYTES / 8 };
    column_words sums[FE_WORDS] = {{0}};
    for (size_t word = 0; word < words; word++) {
        column_words bits;
        UNROLLED for (int lane = 0; lane < LANES; lane++) bits[lane] = in[word] >> lane;
        _Pragma("GCC unroll 4") for (int bit = 0; bit < 64; bit += LANES, matrix += LANES, bits >>= LANES) {
            lookup_vector mask = lookup_opaque((lookup_vector) - (bits & 1));
            UNROLLED for (size_t j = 0; j < words; j++) sums[j] ^=
                (column_words)mask & *(const column_words *)(matrix + 64 * words * j);
        }
    }
    UNROLLED for (size_t j = 0; j < words; j++) {
        uint64_t total = 0;
        UNROLLED for (int lane = 0; lane < LANES; lane++) total ^= sums[j][lane];
        out[j] = total;
    }
}

INLINE void fe_map(fe *out, const fe *a, const uint64_t *matrix) {
    linear_map(out->word, a->word, matrix, FE_WORDS);
}

// 0 or 1. f^2 + f = a has a solution exactly if it is 0.
INLINE uint64_t fe_trace(const fe *a) {
    static const uint64_t mask[FE_WORDS] = TRACE_MASK;
    uint64_t bits = 0;
    UNROLLED for (int i = 0; i < FE_WORDS; i++) bits ^= a->word[i] & mask[i];
    UNROLLED for (int shift = 32; shift; shift /= 2) bits ^= bits >> shift;
    return bits & 1;
}

#endif
