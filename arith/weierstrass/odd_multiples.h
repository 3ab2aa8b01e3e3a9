// The tables of wnaf.h on y^2 = x^3 + b of prime order.
#ifndef ODD_MULTIPLES_H
#define ODD_MULTIPLES_H

#include "curve.h"

enum { MAX_ODD_MULTIPLES = 16 };

// Odd multiples that wait for 1/denominator. before[i] is the product of the z of the earlier ones.
typedef struct {
    point sums[MAX_ODD_MULTIPLES];
    fe before[MAX_ODD_MULTIPLES], denominator;
} pending_multiples;

// The sums lie on the isomorphic curve where [2]P is affine.
INLINE void odd_multiples_start(pending_multiples *out, const point *p, int count) {
    point twice = *p;
    point_double(&twice);
    affine step = {twice.x, twice.y}, first;
    point_rescale(&first, p, &twice.z);
    out->sums[0] = (point){first.x, first.y, p->z};
    out->before[0] = (fe){{1}};
    for (int i = 1; i < count; i++) {
        out->sums[i] = out->sums[i - 1];
        point_add(&out->sums[i], &step, 0);
        fe_mul(&out->before[i], &out->before[i - 1], &out->sums[i - 1].z);
    }
    fe_mul(&out->denominator, &out->before[count - 1], &out->sums[count - 1].z);
    fe_mul(&out->denominator, &out->denominator, &twice.z);
}

INLINE void odd_multiples_finish(affine *out, const pending_multiples *pending, fe inverse, int count) {
    for (int i = count - 1; i >= 0; i--) {
        fe own_inverse;
        fe_mul(&own_inverse, &inverse, &pending->before[i]);
        fe_mul(&inverse, &inverse, &pending->sums[i].z);
        point_rescale(&out[i], &pending->sums[i], &own_inverse);
    }
}

// P, [3]P, [5]P and so on, with one inversion.
INLINE void odd_multiples(affine *out, const point *p, int count) {
    pending_multiples pending;
    fe inverse;
    odd_multiples_start(&pending, p, count);
    fe_invert(&inverse, &pending.denominator);
    odd_multiples_finish(out, &pending, inverse, count);
}

// A table's image under first_map or second_map, which keep z = 1.
INLINE void map_table(affine *out, const affine *table, int count, void (*map)(point *, const point *)) {
    for (int i = 0; i < count; i++) {
        point image = {table[i].x, table[i].y, {{1}}};
        map(&image, &image);
        out[i] = (affine){image.x, image.y};
    }
}

// From the table of P at the start, those of its images up to map number `maps` - 1, one after the other.
INLINE void map_tables(affine *tables, ptrdiff_t count, int maps) {
#if DIMENSION >= 2
    if (maps >= 2)
        map_table(tables + count, tables, (int)count, first_map);
#endif
#if DIMENSION >= 4
    if (maps >= 4)
        map_table(tables + 2 * count, tables, 2 * (int)count, second_map);
#endif
    (void)tables, (void)count, (void)maps;
}

// out[j count + i] = [2i + 1] map_j(P), for the first 1, 2 or 4 maps.
INLINE void mapped_odd_multiples(affine *out, const point *p, int count, int maps) {
    odd_multiples(out, p, count);
    map_tables(out, count, maps);
}

#endif
