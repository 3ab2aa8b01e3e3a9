// F_{2^m} with m = FP_BITS, or F_{2^m}(u) with u^2 = u + 1 if FE_DEGREE is 2. Everything is constant-time,
// and a result may be the same object as an operand.
//
// A part is any polynomial of FP_WORDS words, so compare only with fe_is_zero. If their count is odd, one
// word of padding follows, whose value means nothing. The extension's parts are the coefficients of u and of
// u^2.
#ifndef FIELD_H
#define FIELD_H

#include <string.h>

#include "parameters.h"
#include "word.h"

#define FP_WORDS ((FP_BITS + 63) / 64)
#define FP_BYTES ((FP_BITS + 7) / 8)
#define FE_WORDS (FE_DEGREE * FP_WORDS)
#define FE_BYTES (FE_DEGREE * FP_BYTES)
_Static_assert(FE_DEGREE == 1 || FP_WORDS % 2 == 0, "no padding may lie between two parts");

typedef struct {
    _Alignas(16) uint64_t word[FE_WORDS + FE_WORDS % 2];
} fe;

// From field_portable.c, or from the generated assembly.
#define fe_add CRYPTO_NAMESPACE(fe_add)
#define fe_mul CRYPTO_NAMESPACE(fe_mul)
#define fe_sqr CRYPTO_NAMESPACE(fe_sqr)
void fe_add(fe *out, const fe *a, const fe *b);
void fe_mul(fe *out, const fe *a, const fe *b);
void fe_sqr(fe *out, const fe *a);

// 1/a, and 0 for 0. From invert.c.
#define fe_invert CRYPTO_NAMESPACE(fe_invert)
void fe_invert(fe *out, const fe *a);

// a^(2^count), for an `a` in F_{2^m}. From invert.c.
#define fe_square_times CRYPTO_NAMESPACE(fe_square_times)
void fe_square_times(fe *out, const fe *a, int count);

// Adds word * z^(position + m), as the lower terms of the modulus give it.
INLINE void fp_fold(uint64_t *sum, uint64_t word, int position) {
    static const int terms[] = FP_TERMS;
    UNROLLED for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
        int index = (position + terms[i]) / 64, shift = (position + terms[i]) % 64;
        sum[index] ^= word << shift;
        if (shift)
            sum[index + 1] ^= word >> (64 - shift);
    }
}

// Each part of degree below m.
INLINE void fe_canonical(fe *out, const fe *a) {
    *out = *a;
    UNROLLED for (int i = 0; i < FE_WORDS; i += FP_WORDS) {
        uint64_t *top = &out->word[i + FP_WORDS - 1], excess = *top >> FP_BITS % 64;
        *top ^= excess << FP_BITS % 64;
        fp_fold(out->word + i, excess, 0);
    }
}

// a^(2^m).
INLINE void fe_conj(fe *out, const fe *a) {
    fe copy = *a;
    UNROLLED for (int i = 0; i < FE_WORDS; i++) out->word[i] = copy.word[(i + FP_WORDS) % FE_WORDS];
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

// x0 + x1 u = (x0 + x1) u + x0 u^2 is written as x0, then x1.
INLINE void fe_encode(uint8_t bytes[FE_BYTES], const fe *a) {
    uint8_t whole[8 * FP_WORDS];
    uint64_t part[FP_WORDS] = {0};
    fe reduced;
    fe_canonical(&reduced, a);
    UNROLLED for (int j = 0; j < FE_DEGREE; j++, bytes += FP_BYTES) {
        UNROLLED for (int i = 0; i < FP_WORDS; i++) part[i] ^=
            reduced.word[(FE_DEGREE - 1 - j) * FP_WORDS + i];
        words_store(whole, part, FP_WORDS);
        memcpy(bytes, whole, FP_BYTES);
    }
}

// Reads any bytes. Returns 1 if they were canonical, and otherwise 0.
INLINE uint64_t fe_decode(fe *out, const uint8_t bytes[FE_BYTES]) {
    uint8_t whole[8 * FP_WORDS] = {0};
    uint64_t part[FP_WORDS], sum[FP_WORDS] = {0}, excess = 0;
    *out = (fe){{0}};
    UNROLLED for (int j = 0; j < FE_DEGREE; j++, bytes += FP_BYTES) {
        memcpy(whole, bytes, FP_BYTES);
        words_load(part, whole, FP_WORDS);
        excess |= part[FP_WORDS - 1] >> FP_BITS % 64;
        UNROLLED for (int i = 0; i < FP_WORDS; i++) out->word[(FE_DEGREE - 1 - j) * FP_WORDS + i] = sum[i] ^=
            part[i];
    }
    return word_is_zero(excess);
}

#endif
