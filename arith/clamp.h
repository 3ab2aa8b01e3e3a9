// The scalars of X25519 and Ed25519: multiples of 8 from 2^254 up to 2^255.
#ifndef CLAMP_H
#define CLAMP_H

#include "scalar.h"

INLINE void clamp(uint64_t k[SCALAR_WORDS], const uint8_t n[SCALAR_BYTES]) {
    words_load(k, n, SCALAR_WORDS);
    k[0] &= ~(uint64_t)7;
    k[3] = (k[3] & UINT64_MAX >> 1) | (uint64_t)1 << 62;
}

#endif
