// The twisted Edwards curve a x^2 + y^2 = 1 + d x^2 y^2, as multiply.h and group.h need it.
// The addition can fail outside the subgroup of odd order, so the cofactor is cleared before any addition.
#ifndef CURVE_H
#define CURVE_H

#include "kernels.h"

typedef affine element;
typedef int frame; // Entries stay on the curve itself.

INLINE uint64_t curve_contains(const affine *p) {
    fe excess;
    curve_equation(&excess, p);
    return fe_is_zero(&excess);
}

// [h]p. The generator checks that h is a power of two, and that no affine point has a double at infinity.
INLINE void clear_cofactor(point *out, const affine *p) {
    point_from_affine(out, p);
    for (int cleared = 1; cleared < GROUP_CLEARING; cleared *= 2)
        point_double(out);
}

INLINE void curve_make_table(entry *out, const point *points, int count, const frame *unused) {
    (void)unused;
    for (int i = 0; i < count; i++)
        entry_from_point(&out[i], &points[i]);
}

#define curve_make_steps curve_make_table

INLINE void curve_leave_frame(const point *p, const frame *unused) {
    (void)p, (void)unused;
}

#endif
