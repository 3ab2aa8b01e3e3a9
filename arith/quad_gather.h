// All four lanes of a quad at once, in vector registers.
#ifndef QUAD_GATHER_H
#define QUAD_GATHER_H

#include "quad.h"

typedef uint64_t four_words __attribute__((vector_size(32)));
typedef double four_doubles __attribute__((vector_size(32), may_alias));

// From words below 2^FP_BITS. A digit whose top bit is set turns negative and lends 1 to the next.
INLINE void quad_gather(quad *out, const uint64_t *a, const uint64_t *b, const uint64_t *c,
                        const uint64_t *d) {
    four_words words[FP_WORDS + 1] = {{0}};
    UNROLLED for (int i = 0; i < FP_WORDS; i++) words[i] = (four_words){a[i], b[i], c[i], d[i]};
    four_words lent = -(words[FP_WORDS - 1] >> (FP_BITS - 1) % 64) & FP_C;
    UNROLLED for (int k = 0; k < QUAD_LIMBS; k++) {
        const int width = QUAD_WIDTH(k), word = QUAD_START(k) / 64, shift = QUAD_START(k) % 64;
        const uint64_t half = (uint64_t)1 << (width - 1);
        four_words digit = words[word] >> shift;
        if (shift + width > 64)
            digit |= words[word + 1] << (64 - shift);
        digit &= 2 * half - 1;
        // In the double 2^(52 - width), the last bit is worth 2^-width.
        four_words biased = (digit ^ half) + lent + ((uint64_t)(1023 + 52 - width) << 52);
        *(four_doubles *)out->limb[k] = (four_doubles)biased - ((double)((uint64_t)1 << (52 - width)) + 0.5);
        lent = digit >> (width - 1);
    }
}

// The same for reduced elements of the field, which take FE_DEGREE quads.
INLINE void lanes_gather(fe_quad *out, const fe *a, const fe *b, const fe *c, const fe *d) {
    UNROLLED for (int i = 0, w = 0; i < FE_DEGREE; i++, w += FP_WORDS)
        quad_gather((quad *)out + i, a->word + w, b->word + w, c->word + w, d->word + w);
}

#endif
