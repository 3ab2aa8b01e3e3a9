// The tables of wnaf.h on y^2 = x^3 + b of prime order.
#ifndef ODD_MULTIPLES_H
#define ODD_MULTIPLES_H

#include "curve.h"

enum { MAX_ODD_MULTIPLES = 16 };

// P, [3]P, [5]P and so on, on the curve itself, with one inversion.
INLINE void odd_multiples(affine *out, const point *p, int count) {
    point twice = *p, sums[MAX_ODD_MULTIPLES];
    fe products[MAX_ODD_MULTIPLES], inverse, own_inverse;
    // The sums lie on the isomorphic curve where [2]P is affine. products[i] is what precedes sums[i].z.
    point_double(&twice);
    affine step = {twice.x, twice.y}, first;
    point_rescale(&first, p, &twice.z);
    sums[0] = (point){first.x, first.y, p->z};
    products[0] = (fe){{1}};
    for (int i = 1; i < count; i++) {
        sums[i] = sums[i - 1];
        point_add(&sums[i], &step, 0);
        fe_mul(&products[i], &products[i - 1], &sums[i - 1].z);
    }
    fe_mul(&inverse, &products[count - 1], &sums[count - 1].z);
    fe_mul(&inverse, &inverse, &twice.z);
    fe_invert(&inverse, &inverse);
    for (int i = count - 1; i >= 0; i--) {
        fe_mul(&own_inverse, &inverse, &products[i]);
        point_rescale(&out[i], &sums[i], &own_inverse);
        fe_mul(&inverse, &inverse, &sums[i].z);
    }
}

// A table's image under first_map or second_map, which keep z = 1.
INLINE void map_table(affine *out, const affine *table, int count, void (*map)(point *, const point *)) {
    for (int i = 0; i < count; i++) {
        point image = {table[i].x, table[i].y, {{1}}};
        map(&image, &image);
        out[i] = (affine){image.x, image.y};
    }
}

#endif
