// The tables of wnaf.h on an Edwards curve.
#ifndef ODD_MULTIPLES_H
#define ODD_MULTIPLES_H

#include "curve.h"

// out[j count + i] = [2i + 1] map_j(P), for the first 1 or 2 maps and P of odd order.
INLINE void mapped_odd_multiples(entry *out, const point *p, int count, int maps) {
    point multiple = *p;
    entry twice;
    point_double(&multiple);
    entry_from_point(&twice, &multiple);
    multiple = *p;
    for (int i = 0; i < count; i++) {
        if (i)
            point_add(&multiple, &twice, 0);
        entry_from_point(&out[i], &multiple);
#if DIMENSION >= 2
        if (maps == 2) {
            point image;
            first_map(&image, &multiple);
            entry_from_point(&out[count + i], &image);
        }
#endif
    }
    (void)maps;
}

// P, [3]P, [5]P and so on.
INLINE void odd_multiples(entry *out, const point *p, int count) {
    mapped_odd_multiples(out, p, count, 1);
}

#endif
