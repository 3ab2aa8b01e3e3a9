// The odd multiples of a point, in coordinates that have no cheaper way than the general addition.
#ifndef ODD_H
#define ODD_H

#include "curve.h"

INLINE void odd_multiples(point *out, const point *p, int count) {
    point twice = *p;
    point_double(&twice);
    out[0] = *p;
    for (int i = 1; i < count; i++)
        point_sum(&out[i], &out[i - 1], &twice);
}

#endif
