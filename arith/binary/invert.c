// Inversion by Itoh and Tsujii's method, with matrices for the long runs of squarings.
#include "kernels.h"
#include "linear.h"

typedef struct {
    int squarings;
    _Alignas(64) uint64_t matrix[64 * FP_WORDS * FP_WORDS];
} leap;

#include "leaps.h"

// In the extension, an element of F_{2^m} has two equal parts.
void fe_square_times(fe *out, const fe *a, int count) {
    const fe *source = a;
    for (int i = 0; i < LEAP_COUNT; i++) {
        for (; count >= leaps[i].squarings; count -= leaps[i].squarings, source = out) {
            linear_map(out->word, source->word, leaps[i].matrix, FP_WORDS);
            UNROLLED for (int j = FP_WORDS; j < FE_WORDS; j++) out->word[j] = out->word[j - FP_WORDS];
        }
    }
    for (; count; count--, source = out)
        fe_sqr(out, source);
    if (source != out)
        *out = *source;
}

// A kernel may supply a^(2^INVERSION_BLOCK - 1), where INVERSION_BLOCK divides m - 1.
#ifndef INVERSION_BLOCK
#define INVERSION_BLOCK 1
#define fe_block_power(out, a) (*(out) = *(a))
#endif

// a^(2^m - 2), for an `a` in F_{2^m}.
static void invert_in_ground_field(fe *out, const fe *a) {
    enum { BLOCKS = (FP_BITS - 1) / INVERSION_BLOCK };
    fe block, power,
        shifted; // The exponent of `power` is as many blocks of ones as the leading bits of BLOCKS say.
    fe_block_power(&block, a);
    const fe *latest = &block;
    for (int bit = 30 - __builtin_clz(BLOCKS); bit >= 0; bit--, latest = &power) {
        fe_square_times(&shifted, latest, (BLOCKS >> (bit + 1)) * INVERSION_BLOCK);
        fe_mul(&power, latest, &shifted);
        if (BLOCKS >> bit & 1) {
            fe_square_times(&power, &power, INVERSION_BLOCK);
            fe_mul(&power, &power, &block);
        }
    }
    fe_sqr(out, latest);
}

void fe_invert(fe *out, const fe *a) {
#if FE_DEGREE == 2
    fe conjugate, norm;
    fe_conj(&conjugate, a);
    fe_mul(&norm, a, &conjugate);
    invert_in_ground_field(&norm, &norm);
    fe_mul(out, &norm, &conjugate);
#else
    invert_in_ground_field(out, a);
#endif
}
