// The curve y^2 = x^3 + b of prime order, as multiply.h and group.h need it.
//
// Entries are affine, without an inversion: points that share one z are affine on the isomorphic curve
// (x, y) -> (z^2 x, z^3 y). The frame is the product of those z, and goes into the result's z at the end.
#ifndef CURVE_H
#define CURVE_H

#include "kernels.h"

typedef affine element, entry, comb_entry;
typedef fe frame;
#define comb_add point_add
#define comb_start point_start

INLINE uint64_t curve_contains(const affine *p) {
    fe excess;
    curve_equation(&excess, p);
    return fe_is_zero(&excess);
}

// For a point whose z is not 0.
INLINE void point_to_affine(affine *out, const point *p) {
    fe inverse;
    fe_invert(&inverse, &p->z);
    point_rescale(out, p, &inverse);
}

// Returns 1 for the identity, which has no affine form, and otherwise 0.
INLINE uint64_t projective_to_affine(affine *out, const projective *p) {
    fe inverse;
    fe_invert(&inverse, &p->z);
    fe_mul(&out->x, &p->x, &inverse);
    fe_mul(&out->y, &p->y, &inverse);
    return fe_is_zero(&p->z);
}

// Brings 2 to 64 points to the product of their z.
#define curve_make_table CRYPTO_NAMESPACE(curve_make_table)
void curve_make_table(affine *out, const point *points, int count, frame *scale);

// With windows of one bit the steps are images of the affine input, and so affine already.
INLINE void curve_make_steps(affine *out, const point *points, int count, frame *scale) {
    *scale = (fe){{1}};
    if (WINDOW_BITS > 1)
        curve_make_table(out, points, count, scale);
    else
        for (int i = 0; i < count; i++)
            out[i] = (affine){points[i].x, points[i].y};
}

INLINE void curve_leave_frame(point *p, const frame *scale) {
    fe_mul(&p->z, &p->z, scale);
}

#endif
