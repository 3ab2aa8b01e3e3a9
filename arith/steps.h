// The points whose sums fill the joint table of a variable-base multiplication.
#ifndef STEPS_H
#define STEPS_H

#include "curve.h"
#include "recode.h"

enum { STEPS = INDEX_BITS + 1, ENTRIES = 1 << INDEX_BITS };

// steps[j WINDOW_BITS + e] = [2^e] map_j(base)
INLINE void make_steps(point steps[STEPS], const point *base) {
    steps[0] = *base;
    for (int e = 1; e < WINDOW_BITS; e++) {
        steps[e] = steps[e - 1];
        point_double(&steps[e]);
    }
#if DIMENSION >= 2
    for (int i = 0; i < WINDOW_BITS; i++)
        first_map(&steps[WINDOW_BITS + i], &steps[i]);
#endif
#if DIMENSION >= 4
    for (int i = 0; i < 2 * WINDOW_BITS; i++)
        second_map(&steps[2 * WINDOW_BITS + i], &steps[i]);
#endif
}

#endif
