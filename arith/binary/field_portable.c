// The routines of binary/field.h in C alone. They are constant-time where integer multiplication is.
#include "field.h"

// The carry-less product. With four zeros between its bits, a factor has at most 13 ones, so no column of an
// integer product carries into the next.
static double_word word_product(uint64_t a, uint64_t b) {
    const double_word every_fifth = (double_word)0x2108421084210842 << 64 | 0x1084210842108421;
    double_word product = 0;
    UNROLLED for (int phase = 0; phase < 5; phase++) {
        double_word columns = 0;
        UNROLLED for (int i = 0; i < 5; i++) {
            uint64_t left = a & (uint64_t)every_fifth << i,
                     right = b & (uint64_t)every_fifth << (phase - i + 5) % 5;
            columns ^= (double_word)left * right;
        }
        product |= columns & every_fifth << phase;
    }
    return product;
}

// Puts a zero after each bit.
INLINE uint64_t spread(uint32_t half) {
    uint64_t bits = half;
    UNROLLED for (int gap = 16; gap; gap /= 2) bits =
        (bits | bits << gap) & UINT64_MAX / (((uint64_t)1 << gap) + 1);
    return bits;
}

// From the top down: folding a word changes only lower ones.
INLINE void fp_reduce(uint64_t out[FP_WORDS], uint64_t product[2 * FP_WORDS]) {
    UNROLLED for (int i = 2 * FP_WORDS - 1; i >= FP_WORDS; i--)
        fp_fold(product, product[i], 64 * i - FP_BITS);
    memcpy(out, product, FP_WORDS * sizeof *out);
}

// Karatsuba's identity on every pair of words.
static void fp_mul(uint64_t out[FP_WORDS], const uint64_t a[FP_WORDS], const uint64_t b[FP_WORDS]) {
    double_word diagonal[FP_WORDS];
    uint64_t product[2 * FP_WORDS] = {0};
    for (int i = 0; i < FP_WORDS; i++) {
        diagonal[i] = word_product(a[i], b[i]);
        for (int j = 0; j <= i; j++) {
            double_word term = diagonal[i];
            if (j < i)
                term ^= diagonal[j] ^ word_product(a[i] ^ a[j], b[i] ^ b[j]);
            product[i + j] ^= (uint64_t)term;
            product[i + j + 1] ^= (uint64_t)(term >> 64);
        }
    }
    fp_reduce(out, product);
}

void fe_add(fe *out, const fe *a, const fe *b) {
    for (int i = 0; i < FE_WORDS; i++)
        out->word[i] = a->word[i] ^ b->word[i];
}

// (a u + b u^2)(c u + d u^2) = (ac + m) u + (bd + m) u^2, where m = (a + b)(c + d).
void fe_mul(fe *out, const fe *a, const fe *b) {
    uint64_t common[FP_WORDS] = {0};
#if FE_DEGREE == 2
    uint64_t other[FP_WORDS];
    for (int i = 0; i < FP_WORDS; i++) {
        common[i] = a->word[i] ^ a->word[FP_WORDS + i];
        other[i] = b->word[i] ^ b->word[FP_WORDS + i];
    }
    fp_mul(common, common, other);
#endif
    for (int i = 0; i < FE_WORDS; i += FP_WORDS)
        fp_mul(out->word + i, a->word + i, b->word + i);
    for (int i = 0; i < FE_WORDS; i++)
        out->word[i] ^= common[i % FP_WORDS];
}

// (a u + b u^2)^2 = b^2 u + a^2 u^2.
void fe_sqr(fe *out, const fe *a) {
    fe swapped;
    fe_conj(&swapped, a);
    for (int part = 0; part < FE_WORDS; part += FP_WORDS) {
        uint64_t square[2 * FP_WORDS];
        UNROLLED for (int i = 0; i < 2 * FP_WORDS; i++) square[i] =
            spread((uint32_t)(swapped.word[part + i / 2] >> 32 * (i % 2)));
        fp_reduce(out->word + part, square);
    }
}
