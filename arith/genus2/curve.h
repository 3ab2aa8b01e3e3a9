// The Jacobian of y^2 = x^5 + a3 x^3 + a2 x^2 + a1 x + a0. docs/genus2.md specifies the groups.
//
// The types `affine` and `point` hold only divisors of degree 2, and their formulas are incomplete: a failure
// leaves the denominator 0 for good. cantor.h has the whole group.
#ifndef CURVE_H
#define CURVE_H

#include "jacobian.h"

typedef affine element;

INLINE uint64_t fe_equal(const fe *a, const fe *b) {
    fe difference;
    fe_sub(&difference, a, b);
    return fe_is_zero(&difference);
}

INLINE uint64_t curve_contains(const affine *p) {
    residues left, right;
    affine_square(&left, p);
    curve_residues(&right, p);
    return fe_equal(&left.linear, &right.linear) & fe_equal(&left.constant, &right.constant);
}

// Meaningless if the point has failed.
INLINE void point_to_affine(affine *out, const point *p) {
    fe inverse;
    point_denominator(&inverse, p);
    fe_invert(&inverse, &inverse);
    point_scale_to_affine(out, p, &inverse);
}

// [h]p.
INLINE void point_clear_cofactor(point *p) {
    _Static_assert(GROUP_CLEARING == 2 || GROUP_CLEARING == 10, "no chain for this cofactor");
    point_double(p);
    if (GROUP_CLEARING == 10) {
        point twice = *p;
        point_double(p);
        point_double(p);
        point_sum(p, p, &twice);
    }
}

// [h k]P for any k below 2^256, by the method of the implementation. Returns -1 if the method shows that the
// product has a degree below 2. Otherwise it returns 0, and the formulas may still have failed.
#define jacobian_multiply CRYPTO_NAMESPACE(jacobian_multiply)
int jacobian_multiply(point *out, const uint64_t k[SCALAR_WORDS], const affine *p);

#endif
