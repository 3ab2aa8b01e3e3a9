// halve.h for a group whose endomorphism has the square -1. Scalars are then the Gaussian integers modulo a
// prime rho of norm r, and Euclid's algorithm on those gives a fraction with four parts of a quarter of r's
// bits.
#ifndef HALVE_GAUSSIAN_H
#define HALVE_GAUSSIAN_H

#include "decompose.h"
#include "formats.h"

_Static_assert(DIMENSION == 2 && PART_WORDS == 2, "a part must fit a double word with its sign");

// In two's complement.
typedef struct {
    double_word real, imaginary;
} gaussian;

// top = bottom c modulo rho.
typedef struct {
    gaussian top, bottom;
} gaussian_fraction;

typedef struct {
    double real, imaginary;
} estimate;

INLINE double_word from_words(const uint64_t words[2], uint64_t negative) {
    double_word magnitude = (double_word)words[1] << 64 | words[0];
    return negative ? -magnitude : magnitude;
}

INLINE double part_estimate(double_word x) {
    return (double)(int64_t)(x >> 64) * 0x1p64 + (double)(uint64_t)x;
}

INLINE double norm(estimate a) {
    return a.real * a.real + a.imaginary * a.imaginary;
}

// In every rounding mode.
INLINE double nearest(double x) {
    return (double)(int64_t)(x + __builtin_copysign(0.5, x));
}

// a - q b
INLINE estimate less_multiple(estimate a, estimate q, estimate b) {
    return (estimate){a.real - q.real * b.real + q.imaginary * b.imaginary,
                      a.imaginary - q.real * b.imaginary - q.imaginary * b.real};
}

// total + s a, where s holds integers.
INLINE gaussian plus_multiple(gaussian total, estimate s, gaussian a) {
    double_word real = (int64_t)s.real, imaginary = (int64_t)s.imaginary;
    return (gaussian){total.real + real * a.real - imaginary * a.imaginary,
                      total.imaginary + real * a.imaginary + imaginary * a.real};
}

INLINE gaussian_fraction combination(estimate s, const gaussian_fraction *f, estimate t,
                                     const gaussian_fraction *g) {
    const gaussian zero = {0, 0};
    return (gaussian_fraction){plus_multiple(plus_multiple(zero, s, f->top), t, g->top),
                               plus_multiple(plus_multiple(zero, s, f->bottom), t, g->bottom)};
}

// Each round runs on estimates until the remainder has lost 24 bits, so its coefficients stay exact integers
// below 2^27, and a poor quotient costs only size. Each remainder is at most 0.71 of the last, so no top
// overflows; |bottom| < 2^(28 ROUNDS); and |top| < |rho| once a round has made a step. As the fraction is one
// of a basis, bottom is therefore never 0 modulo rho.
INLINE gaussian_fraction halve_gaussian_vartime(const uint64_t c[SCALAR_WORDS]) {
    enum { ROUNDS = 3 };
    static const uint64_t basis[DIMENSION][DIMENSION][PART_WORDS] = LATTICE_BASIS;
    const double short_enough = 0x1p125;
    sub_scalars k;
    decompose(&k, c);
    gaussian split = {from_words(k.magnitude[0], k.negative[0]), from_words(k.magnitude[1], k.negative[1])};
    gaussian_fraction large = {{from_words(basis[0][0], 0), from_words(basis[0][1], 0)}, {0, 0}};
    gaussian_fraction small = {split, {1, 0}};
    for (int round = 0; round < ROUNDS; round++) {
        estimate a = {part_estimate(large.top.real), part_estimate(large.top.imaginary)};
        estimate b = {part_estimate(small.top.real), part_estimate(small.top.imaginary)};
        estimate s0 = {1, 0}, t0 = {0, 0}, s1 = {0, 0}, t1 = {1, 0};
        const double trusted = norm(a) * 0x1p-48, limit = trusted > short_enough ? trusted : short_enough;
        while (norm(b) > limit) {
            estimate q = {nearest((a.real * b.real + a.imaginary * b.imaginary) / norm(b)),
                          nearest((a.imaginary * b.real - a.real * b.imaginary) / norm(b))};
            estimate rest = less_multiple(a, q, b), s = less_multiple(s0, q, s1),
                     t = less_multiple(t0, q, t1);
            a = b, s0 = s1, t0 = t1;
            b = rest, s1 = s, t1 = t;
        }
        gaussian_fraction next = combination(s1, &large, t1, &small);
        large = combination(s0, &large, t0, &small);
        small = next;
    }
    return small;
}

INLINE sub_scalars gaussian_parts(gaussian a) {
    const double_word parts[DIMENSION] = {a.real, a.imaginary};
    sub_scalars out;
    for (int j = 0; j < DIMENSION; j++) {
        out.negative[j] = (uint64_t)(parts[j] >> 127);
        double_word magnitude = out.negative[j] ? -parts[j] : parts[j];
        out.magnitude[j][0] = (uint64_t)magnitude;
        out.magnitude[j][1] = (uint64_t)(magnitude >> 64);
    }
    return out;
}

// The scalar that the parts stand for, times s. eigenvalues[j][negative] is the j-th, or its negative.
INLINE void recombine(uint64_t out[SCALAR_WORDS], const sub_scalars *k, const uint64_t s[SCALAR_WORDS]) {
    static const uint64_t eigenvalues[DIMENSION][2][SCALAR_WORDS] = SIGNED_EIGENVALUES, zero[SCALAR_WORDS];
    uint64_t sum[SCALAR_WORDS] = {0};
    for (int j = 0; j < DIMENSION; j++) {
        const uint64_t magnitude[SCALAR_WORDS] = {k->magnitude[j][0], k->magnitude[j][1]};
        scalar_multiply_add(sum, magnitude, eigenvalues[j][k->negative[j]], sum);
    }
    scalar_multiply_add(out, sum, s, zero);
}

#endif
