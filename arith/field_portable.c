// The field routines in portable C. They accept any words, and their results are fully reduced.
#include "field.h"

// What 2^(64 FP_WORDS) is worth modulo p.
#define WRAP ((uint64_t)FP_C << (64 * FP_WORDS - FP_BITS))

static void fp_add(uint64_t *out, const uint64_t *a, const uint64_t *b) {
    uint64_t sum[FP_WORDS];
    uint64_t carry = words_add(sum, a, b, FP_WORDS);
    fp_reduce(out, sum, carry);
}

// Adding 2 (2^(64 FP_WORDS) - WRAP), a multiple of p, keeps the difference positive.
static void fp_sub(uint64_t *out, const uint64_t *a, const uint64_t *b) {
    uint64_t difference[FP_WORDS], wraps[FP_WORDS] = {2 * WRAP};
    uint64_t top = 2 - words_sub(difference, a, b, FP_WORDS);
    top -= words_sub(difference, difference, wraps, FP_WORDS);
    fp_reduce(out, difference, top);
}

static void fp_mul(uint64_t *out, const uint64_t *a, const uint64_t *b) {
    const uint64_t wrap = WRAP;
    uint64_t product[2 * FP_WORDS], folded[FP_WORDS + 1];
    words_mul(product, 2 * FP_WORDS, a, FP_WORDS, b, FP_WORDS);
    words_mul(folded, FP_WORDS + 1, &wrap, 1, product + FP_WORDS, FP_WORDS);
    uint64_t carry = words_add(folded, folded, product, FP_WORDS);
    fp_reduce(out, folded, folded[FP_WORDS] + carry);
}

void fe_add(fe *out, const fe *a, const fe *b) {
    for (int i = 0; i < FE_WORDS; i += FP_WORDS)
        fp_add(out->word + i, a->word + i, b->word + i);
}

void fe_sub(fe *out, const fe *a, const fe *b) {
    for (int i = 0; i < FE_WORDS; i += FP_WORDS)
        fp_sub(out->word + i, a->word + i, b->word + i);
}

void fe_neg(fe *out, const fe *a) {
    const fe zero = {{0}};
    fe_sub(out, &zero, a);
}

void fe_conj(fe *out, const fe *a) {
    fe negative;
    fe_neg(&negative, a);
    fp_reduce(negative.word, a->word, 0);
    *out = negative;
}

void fe_mul(fe *out, const fe *a, const fe *b) {
#if FE_DEGREE == 1
    fp_mul(out->word, a->word, b->word);
#else
    const uint64_t *a_real = a->word, *a_imaginary = a->word + FP_WORDS;
    const uint64_t *b_real = b->word, *b_imaginary = b->word + FP_WORDS;
    uint64_t product[4][FP_WORDS];
    fp_mul(product[0], a_real, b_real);
    fp_mul(product[1], a_imaginary, b_imaginary);
    fp_mul(product[2], a_real, b_imaginary);
    fp_mul(product[3], a_imaginary, b_real);
    fp_sub(out->word, product[0], product[1]);
    fp_add(out->word + FP_WORDS, product[2], product[3]);
#endif
}

void fe_sqr(fe *out, const fe *a) {
    fe_mul(out, a, a);
}
