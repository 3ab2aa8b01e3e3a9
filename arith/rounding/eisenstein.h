// Hu, Longa and Xu's rounding in Z[omega], for r = a^2 + ab + b^2.
#ifndef ROUNDING_H
#define ROUNDING_H

#include "scaled_floor.h"

// The Eisenstein integer m + n omega nearest to k / (a - b omega): with the floors f0, f1 and f2 of
// k (a + 2b)/r, k (2a + b)/r and k (b - a)/r, m = (f0 + f1 + 2) div 3 and n = (f0 + f2 + 2) div 3.
INLINE void lattice_coefficients(uint64_t out[DIMENSION][PART_WORDS], const uint64_t k[SCALAR_WORDS]) {
    enum { ONE_THIRD = 3 };
    uint64_t common[PART_WORDS], sum[PART_WORDS], two[PART_WORDS] = {2};
    scaled_floor(common, k, SCALAR_WORDS, 0);
    words_add(common, common, two, PART_WORDS);
    for (int i = 0; i < DIMENSION; i++) {
        scaled_floor(sum, k, SCALAR_WORDS, 1 + i);
        words_add(sum, sum, common, PART_WORDS);
        scaled_floor(out[i], sum, PART_WORDS, ONE_THIRD);
    }
}

#endif
