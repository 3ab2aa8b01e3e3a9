// Four field elements side by side, as the AVX2 kernels store them. Everything is constant-time.
//
// Limb k is a digit of QUAD_WIDTH(k) bits, as a fraction of magnitude 1/2 + 1/64 at most.
#ifndef QUAD_H
#define QUAD_H

#include "field.h"

#define QUAD_LIMBS (FP_BITS / 42)
#define QUAD_START(k) ((k) ? FP_BITS - 42 * (QUAD_LIMBS - (k)) : 0)
#define QUAD_WIDTH(k) (QUAD_START((k) + 1) - QUAD_START(k))

typedef struct {
    _Alignas(32) double limb[QUAD_LIMBS][4];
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
    _Alignas(32) uint64_t word[4];
} lane_bits;

INLINE lane_bits same_bits(uint64_t word) {
    return (lane_bits){{word, word, word, word}};
}

// From any words.
INLINE void quad_set(quad *out, int lane, const uint64_t words[FP_WORDS]) {
    int64_t digits[QUAD_LIMBS], carry = 0;
    UNROLLED for (int k = 0; k < QUAD_LIMBS; k++) {
        const int width = QUAD_WIDTH(k), spare = k == QUAD_LIMBS - 1;
        int64_t digit = (int64_t)words_bits(words, FP_WORDS, QUAD_START(k), width + spare) + carry;
        carry = (digit + ((int64_t)1 << (width - 1))) >> width;
        digits[k] = digit - (carry << width);
    }
    digits[0] += carry * FP_C;
    UNROLLED for (int k = 0; k < QUAD_LIMBS; k++) {
        out->limb[k][lane] = (double)digits[k] * (1.0 / (double)((int64_t)1 << QUAD_WIDTH(k)));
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

// The same for an `fe`, which takes FE_DEGREE quads.
INLINE void lane_set(void *quads, int lane, const fe *a) {
    UNROLLED for (size_t i = 0; i < FE_DEGREE; i++) quad_set((quad *)quads + i, lane, a->word + i * FP_WORDS);
}

INLINE void lane_get(fe *out, const void *quads, int lane) {
    UNROLLED for (size_t i = 0; i < FE_DEGREE; i++)
        quad_get(out->word + i * FP_WORDS, (const quad *)quads + i, lane);
}

#endif
