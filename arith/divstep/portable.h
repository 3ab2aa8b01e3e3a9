// One division step of invert.c, with masks. zeta = -delta - 1/2 is negative exactly if delta > 0.
#ifndef DIVSTEP_H
#define DIVSTEP_H

#include "word.h"

INLINE signed_double_word signed_product(int64_t a, int64_t b) {
    return (signed_double_word)a * b;
}

INLINE void divstep(int64_t *zeta, int64_t *f, int64_t *g) {
    int64_t odd = (int64_t)word_mask(*g & 1), swap = odd & (int64_t)word_mask((uint64_t)*zeta >> 63);
    int64_t next = *g + (((*f ^ swap) - swap) & odd);
    *f ^= (*f ^ *g) & swap;
    *g = next >> 1;
    *zeta = (*zeta ^ swap) - 1;
}

#endif
