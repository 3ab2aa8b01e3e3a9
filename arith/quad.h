// Four field elements side by side, as the AVX2 kernels store them. Everything is constant-time.
//
// Limb k is a digit of QUAD_WIDTH(k) bits, as a fraction of magnitude 1/2 + 1/64 at most.
#ifndef QUAD_H
#define QUAD_H

#include "field.h"

#define QUAD_LIMBS (FP_BITS / 42)
#define QUAD_START(k) ((k) ? FP_BITS - 42 * (QUAD_LIMBS - (k)) : 0)
#define QUAD_WIDTH(k) (QUAD_START((k) + 1) - QUAD_START(k))

typedef uint64_t four_words __attribute__((vector_size(32)));
typedef double four_doubles __attribute__((vector_size(32)));

typedef struct {
    four_doubles limb[QUAD_LIMBS];
} quad;

typedef struct {
    quad real, imaginary;
} complex_quad;

#if FE_DEGREE == 1
typedef quad fe_quad;
#else
typedef complex_quad fe_quad;
#endif

// A word for each lane. Kernels take its bits from the top.
typedef struct {
    four_words words;
} lane_bits;

INLINE lane_bits same_bits(uint64_t word) {
    return (lane_bits){{word, word, word, word}};
}

// From any words. A digit whose top bit is set turns negative and lends 1 to the next.
INLINE void quad_gather(quad *out, const uint64_t *a, const uint64_t *b, const uint64_t *c,
                        const uint64_t *d) {
    four_words words[FP_WORDS + 1] = {{0}}, lent = {0};
    UNROLLED for (int i = 0; i < FP_WORDS; i++) words[i] = (four_words){a[i], b[i], c[i], d[i]};
    UNROLLED for (int bit = (FP_BITS - 1) % 64; bit < 64; bit++) lent +=
        -(words[FP_WORDS - 1] >> bit & 1) & FP_C;
    UNROLLED for (int k = 0; k < QUAD_LIMBS; k++) {
        const int width = QUAD_WIDTH(k), word = QUAD_START(k) / 64, shift = QUAD_START(k) % 64;
        const uint64_t half = (uint64_t)1 << (width - 1);
        four_words digit = words[word] >> shift;
        if (shift + width > 64)
            digit |= words[word + 1] << (64 - shift);
        digit &= 2 * half - 1;
        // In the double 2^(52 - width), the last bit is worth 2^-width.
        four_words biased = (digit ^ half) + lent + ((uint64_t)(1023 + 52 - width) << 52);
        out->limb[k] = (four_doubles)biased - ((double)((uint64_t)1 << (52 - width)) + 0.5);
        lent = digit >> (width - 1);
    }
}

// Fully reduced.
INLINE void quad_get(uint64_t out[FP_WORDS], const quad *a, int lane) {
    uint64_t words[FP_WORDS + 1] = {0};
    int64_t carry = -FP_C; // Adding p = 2^FP_BITS - FP_C makes the element positive.
    UNROLLED for (int k = 0; k < QUAD_LIMBS; k++) {
        const int64_t size = (int64_t)1 << QUAD_WIDTH(k);
        int64_t digit = (int64_t)(a->limb[k][lane] * (double)size) + carry;
        carry = digit >> QUAD_WIDTH(k); // gcc and clang shift in copies of the sign.
        digit = k < QUAD_LIMBS - 1 ? digit & (size - 1) : digit + size;
        double_word placed = (double_word)(uint64_t)digit << QUAD_START(k) % 64;
        words[QUAD_START(k) / 64] |= (uint64_t)placed;
        words[QUAD_START(k) / 64 + 1] |= (uint64_t)(placed >> 64);
    }
    fp_reduce(out, words, words[FP_WORDS]);
}

// Both for `fe`, which takes FE_DEGREE quads.
INLINE void lanes_gather(fe_quad *out, const fe *a, const fe *b, const fe *c, const fe *d) {
    UNROLLED for (int i = 0, w = 0; i < FE_DEGREE; i++, w += FP_WORDS)
        quad_gather((quad *)out + i, a->word + w, b->word + w, c->word + w, d->word + w);
}

INLINE void lane_get(fe *out, const fe_quad *quads, int lane) {
    UNROLLED for (size_t i = 0; i < FE_DEGREE; i++)
        quad_get(out->word + i * FP_WORDS, (const quad *)quads + i, lane);
}

#endif
