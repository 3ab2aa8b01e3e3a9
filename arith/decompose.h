// Splits a scalar along the group's endomorphisms, in any dimension and in constant time.
#ifndef DECOMPOSE_H
#define DECOMPOSE_H

#include "scalar.h"

// k = sum of (-1)^negative[j] magnitude[j] eigenvalue[j] modulo r, and magnitude[0] is odd.
// PART_BITS bounds every magnitude; scripts/curvebench_scripts/derive/decomposition.py proves it.
typedef struct {
    uint64_t magnitude[DIMENSION][PART_WORDS];
    uint64_t negative[DIMENSION];
} sub_scalars;

// Any k below 2^256.
#define decompose CRYPTO_NAMESPACE(decompose)
void decompose(sub_scalars *out, const uint64_t k[SCALAR_WORDS]);

#endif
