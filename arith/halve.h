// A public scalar as a fraction of two short ones, which halves the doublings of a verification on a curve
// without endomorphisms (Antipa, Brown, Gallant, Lambert, Struik and Vanstone).
#ifndef HALVE_H
#define HALVE_H

#include "scalar.h"

// top = bottom c modulo r, with top >= 0. `bottom` is in two's complement.
typedef struct {
    uint64_t top[SCALAR_WORDS], bottom[SCALAR_WORDS];
} fraction;

INLINE int bit_length_vartime(const uint64_t a[SCALAR_WORDS]) {
    for (int i = SCALAR_WORDS - 1; i >= 0; i--)
        if (a[i])
            return 64 * (i + 1) - __builtin_clzll(a[i]);
    return 0;
}

INLINE void negate_words(uint64_t a[SCALAR_WORDS]) {
    static const uint64_t zero[SCALAR_WORDS];
    words_sub(a, zero, a, SCALAR_WORDS);
}

INLINE void weighted_difference(uint64_t *out, uint64_t s, const uint64_t *a, uint64_t t, const uint64_t *b) {
    uint64_t other[SCALAR_WORDS];
    words_mul(out, SCALAR_WORDS, &s, 1, a, SCALAR_WORDS);
    words_mul(other, SCALAR_WORDS, &t, 1, b, SCALAR_WORDS);
    words_sub(out, out, other, SCALAR_WORDS);
}

// s f - t g, or its negative.
INLINE fraction combine_vartime(uint64_t s, const fraction *f, uint64_t t, const fraction *g) {
    fraction out;
    weighted_difference(out.top, s, f->top, t, g->top);
    weighted_difference(out.bottom, s, f->bottom, t, g->bottom);
    if (out.top[SCALAR_WORDS - 1] >> 63) {
        negate_words(out.top);
        negate_words(out.bottom);
    }
    return out;
}

// Half of Euclid's algorithm on r and c, for c < r < 2^254, on the leading words as Lehmer does it.
//
// Only the size of the result depends on the quotients being right: for all but about 2^-28 of all c, both
// parts have about half the bits of r. A round's coefficients stay below 2^31, so |bottom| < 2^(32 ROUNDS +
// 1), and top stays below r. As the fraction is one of a basis, bottom is therefore never 0 modulo r.
INLINE fraction halve_vartime(const uint64_t c[SCALAR_WORDS]) {
    enum { ROUNDS = 6, LEADING_BITS = 63, TRUSTED_BITS = 32 };
    const int half = bit_length_vartime(group_order) / 2;
    fraction large = {GROUP_ORDER, {0}}, small = {{c[0], c[1], c[2], c[3]}, {1}};
    for (int round = 0; round < ROUNDS && bit_length_vartime(small.top) > half; round++) {
        int shift = bit_length_vartime(large.top) - LEADING_BITS;
        uint64_t a = words_bits(large.top, SCALAR_WORDS, shift, LEADING_BITS);
        uint64_t b = words_bits(small.top, SCALAR_WORDS, shift, LEADING_BITS);
        uint64_t limit = (uint64_t)1 << (half - shift > TRUSTED_BITS ? half - shift : TRUSTED_BITS);
        uint64_t s0 = 1, t0 = 0, s1 = 0, t1 = 1;
        while (b > limit) {
            uint64_t q = a / b, rest = a % b, s = s0 + q * s1, t = t0 + q * t1;
            a = b, s0 = s1, t0 = t1;
            b = rest, s1 = s, t1 = t;
        }
        fraction f = combine_vartime(s0, &large, t0, &small), g = combine_vartime(s1, &large, t1, &small);
        uint64_t difference[SCALAR_WORDS], swapped = words_sub(difference, f.top, g.top, SCALAR_WORDS);
        large = swapped ? g : f;
        small = swapped ? f : g;
    }
    return small;
}

#endif
