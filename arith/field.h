// F_p with p = 2^FP_BITS - FP_C, or F_p(i) if FE_DEGREE is 2. Everything is constant-time, and a result may
// be the same object as an operand. An element need not be fully reduced: compare only with fe_is_zero.
#ifndef FIELD_H
#define FIELD_H

#include "parameters.h"
#include "word.h"

#define FP_WORDS ((FP_BITS + 63) / 64)
#define FE_WORDS (FE_DEGREE * FP_WORDS)
#define FE_BYTES (8 * FE_WORDS)

// The real part, then the imaginary part.
typedef struct {
    uint64_t word[FE_WORDS];
} fe;

// From field_portable.c, or from the generated assembly.
#define fe_add CRYPTO_NAMESPACE(fe_add)
#define fe_sub CRYPTO_NAMESPACE(fe_sub)
#define fe_neg CRYPTO_NAMESPACE(fe_neg)
#define fe_conj CRYPTO_NAMESPACE(fe_conj)
#define fe_mul CRYPTO_NAMESPACE(fe_mul)
#define fe_sqr CRYPTO_NAMESPACE(fe_sqr)
void fe_add(fe *out, const fe *a, const fe *b);
void fe_sub(fe *out, const fe *a, const fe *b);
void fe_neg(fe *out, const fe *a);
void fe_conj(fe *out, const fe *a);
void fe_mul(fe *out, const fe *a, const fe *b);
void fe_sqr(fe *out, const fe *a);

// 1/a, and 0 for 0. From invert.c.
#define fe_invert CRYPTO_NAMESPACE(fe_invert)
void fe_invert(fe *out, const fe *a);

// out = (low + top * 2^(64 FP_WORDS)) mod p, fully reduced, for top < 2^32.
INLINE void fp_reduce(uint64_t out[FP_WORDS], const uint64_t low[FP_WORDS], uint64_t top) {
    const uint64_t spare = 64 * FP_WORDS - FP_BITS, top_mask = UINT64_MAX >> spare;
    uint64_t folded[FP_WORDS], less_p[FP_WORDS], c[FP_WORDS] = {FP_C};
    uint64_t excess[FP_WORDS] = {(top << spare | (spare & low[FP_WORDS - 1] >> 63)) * FP_C};
    UNROLLED for (int i = 0; i < FP_WORDS; i++) folded[i] = low[i];
    folded[FP_WORDS - 1] &= top_mask;
    // The folded value is below 2p, and it is p or more exactly if adding c reaches 2^FP_BITS.
    uint64_t reaches = words_add(folded, folded, excess, FP_WORDS);
    reaches |= words_add(less_p, folded, c, FP_WORDS);
    reaches |= spare & less_p[FP_WORDS - 1] >> 63;
    less_p[FP_WORDS - 1] &= top_mask;
    words_select(out, less_p, folded, reaches, FP_WORDS);
}

// Each part below p, from any words.
INLINE void fe_canonical(fe *out, const fe *a) {
    UNROLLED for (int i = 0; i < FE_WORDS; i += FP_WORDS) fp_reduce(out->word + i, a->word + i, 0);
}

INLINE void fe_select(fe *out, const fe *if_set, const fe *otherwise, uint64_t flag) {
    words_select(out->word, if_set->word, otherwise->word, flag, FE_WORDS);
}

// 1 or 0.
INLINE uint64_t fe_is_zero(const fe *a) {
    fe reduced;
    fe_canonical(&reduced, a);
    return words_are_zero(reduced.word, FE_WORDS);
}

INLINE void fe_encode(uint8_t bytes[FE_BYTES], const fe *a) {
    fe reduced;
    fe_canonical(&reduced, a);
    words_store(bytes, reduced.word, FE_WORDS);
}

// The low FP_BITS bits of each part, whether they are canonical or not.
INLINE void fe_load_low_bits(fe *out, const uint8_t bytes[FE_BYTES]) {
    words_load(out->word, bytes, FE_WORDS);
    UNROLLED for (int top = FP_WORDS - 1; top < FE_WORDS; top += FP_WORDS) out->word[top] &=
        UINT64_MAX >> (64 * FP_WORDS - FP_BITS);
}

// Reads and reduces any bytes. Returns 1 if they were canonical, and otherwise 0.
INLINE uint64_t fe_decode(fe *out, const uint8_t bytes[FE_BYTES]) {
    fe raw;
    words_load(raw.word, bytes, FE_WORDS);
    fe_canonical(out, &raw);
    UNROLLED for (int i = 0; i < FE_WORDS; i++) raw.word[i] ^= out->word[i];
    return words_are_zero(raw.word, FE_WORDS);
}

#endif
