// A point (x/z, y/z) of y^2 = x^3 + b as (y, x, z, y) in the four lanes. No addition fails in this form.
#ifndef LANES_H
#define LANES_H

#include "curve.h"
#include "curve_quads.h"

INLINE void point_to_lanes(fe_quad *out, const point *p) {
    fe x, z;
    fe_sqr(&z, &p->z);
    fe_mul(&x, &p->x, &p->z);
    fe_mul(&z, &z, &p->z);
    lanes_gather(out, &p->y, &x, &z, &p->y);
}

// The base of a multiplication is affine here, and the maps keep z = 1.
INLINE void image_of_base_to_lanes(fe_quad *out, const point *p) {
    lanes_gather(out, &p->y, &p->x, &p->z, &p->y);
}

INLINE void point_from_lanes(point *out, const fe_quad *p) {
    lane_get(&out->y, p, 0);
    lane_get(&out->x, p, 1);
    lane_get(&out->z, p, 2);
    fe_mul(&out->y, &out->y, &out->z);
    fe_mul(&out->x, &out->x, &out->z);
    fe_mul(&out->y, &out->y, &out->z);
}

INLINE void identity_to_lanes(fe_quad *out) {
    static const fe zero, one = {{1}};
    lanes_gather(out, &one, &zero, &zero, &one);
}

INLINE void comb_entry_to_lanes(fe_quad *out, const comb_entry *p) {
    static const fe one = {{1}};
    fe sum;
    fe_add(&sum, &p->y, &p->x);
    lanes_gather(out, &p->y, &p->x, &one, &sum);
}

#endif
