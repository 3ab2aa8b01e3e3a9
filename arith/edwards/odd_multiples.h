// The tables of wnaf.h on an Edwards curve.
#ifndef ODD_MULTIPLES_H
#define ODD_MULTIPLES_H

#include "curve.h"

// P, [3]P, [5]P and so on, for P of odd order.
INLINE void odd_multiples(entry *out, const point *p, int count) {
    point multiple = *p;
    entry twice;
    point_double(&multiple);
    entry_from_point(&twice, &multiple);
    multiple = *p;
    for (int i = 0; i < count; i++) {
        if (i)
            point_add(&multiple, &twice, 0);
        entry_from_point(&out[i], &multiple);
    }
}

#endif
