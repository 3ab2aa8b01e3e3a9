// The odd multiples of a point. Each sum leaves twice the point with the same z and w, ready for the next.
#ifndef ODD_H
#define ODD_H

#include "curve.h"

INLINE void odd_multiples(point *out, const point *p, int count) {
    progression odd;
    progression_start(&odd, p);
    out[0] = *p;
    for (int i = 1; i < count; i++) {
        progression_advance(&odd);
        out[i] = (point){odd.q, odd.r, odd.s, odd.t, odd.z, odd.w, odd.ww};
    }
}

#endif
