// Inversion by Itoh and Tsujii's method, with matrices for the long runs of squarings.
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

// a^(2^m - 2), for an `a` in F_{2^m}.
static void invert_in_ground_field(fe *out, const fe *a) {
    fe power = *a, shifted; // a^(2^ones - 1), where `ones` is the leading bits of m - 1.
    for (int bit = 30 - __builtin_clz(FP_BITS - 1); bit >= 0; bit--) {
        fe_square_times(&shifted, &power, (FP_BITS - 1) >> (bit + 1));
        fe_mul(&power, &power, &shifted);
        if ((FP_BITS - 1) >> bit & 1) {
            fe_sqr(&power, &power);
            fe_mul(&power, &power, a);
        }
    }
    fe_sqr(out, &power);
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
