// Gaudry's ladder on a Kummer surface in squared theta coordinates, in constant time.
#ifndef LADDER_H
#define LADDER_H

#include "kernels.h"
#include "scalar.h"

// All zero if y z t is.
INLINE void theta_to_ratios(ratios *out, const theta *p) {
    theta cofactors;
    theta_cofactors(&cofactors, p);
    fe_invert(&cofactors.x, &cofactors.x);
    fe_mul(&out->y, &cofactors.y, &cofactors.x);
    fe_mul(&out->z, &cofactors.z, &cofactors.x);
    fe_mul(&out->t, &cofactors.t, &cofactors.x);
}

// (1/x : 1/y : 1/z : 1/t), at a scale that `ladder` accepts. It accepts any weights that begin with 1.
#define ladder_weights CRYPTO_NAMESPACE(ladder_weights)
void ladder_weights(theta *out, const theta *p);

// [k]P and [k + 1]P, for the P with these weights. Only the low LADDER_BITS bits of k count.
#define ladder CRYPTO_NAMESPACE(ladder)
void ladder(theta *product, theta *successor, const uint64_t k[SCALAR_WORDS], const theta *weights);

// The rungs never change places. Bit i of the result says that step i doubles the sum of the step before it.
INLINE void ladder_swaps(uint64_t out[SCALAR_WORDS], const uint64_t k[SCALAR_WORDS]) {
    _Static_assert(LADDER_BITS / 64 == SCALAR_WORDS - 1, "the scalar must end in its last word");
    uint64_t top = k[SCALAR_WORDS - 1] & (((uint64_t)1 << LADDER_BITS % 64) - 1), above = 0;
    UNROLLED for (int i = SCALAR_WORDS - 1; i >= 0; i--) {
        uint64_t word = i == SCALAR_WORDS - 1 ? top : k[i];
        out[i] = word ^ (word >> 1 | above << 63);
        above = word;
    }
}

// The last step's double is [k]P if k is even, and [k + 1]P if it is odd.
INLINE void ladder_finish(theta *product, theta *successor, const rungs *last,
                          const uint64_t k[SCALAR_WORDS]) {
    enum { COORDINATES = sizeof(theta) / sizeof(fe) };
    const fe *twice = (const fe *)last, *sum = twice + COORDINATES;
    for (size_t i = 0; i < COORDINATES; i++) {
        fe_select((fe *)product + i, sum + i, twice + i, k[0] & 1);
        fe_select((fe *)successor + i, twice + i, sum + i, k[0] & 1);
    }
}

#endif
