// Babai's rounding, in any dimension.
#ifndef ROUNDING_H
#define ROUNDING_H

#include "scaled_floor.h"

// The coefficients of a lattice vector near (k, 0, ...). That of ODD_ROW is rounded down, since
// the caller may still add 1 to it; the others are rounded to the nearest integer.
INLINE void lattice_coefficients(uint64_t out[DIMENSION][PART_WORDS], const uint64_t k[SCALAR_WORDS]) {
    for (int i = 0; i < DIMENSION; i++) {
        uint64_t round_up[PART_WORDS] = {scaled_floor(out[i], k, SCALAR_WORDS, i) & (i != ODD_ROW)};
        words_add(out[i], out[i], round_up, PART_WORDS);
    }
}

#endif
