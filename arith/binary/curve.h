// The curve y^2 + xy = x^3 + a x^2 + b^2 in characteristic 2, as multiply.h and group.h need it.
// Doubling is right for every point, and addition for every two points of odd order: the identity, P + P and
// P - P included. So nothing here can fail.
#ifndef CURVE_H
#define CURVE_H

#include "kernels.h"

typedef GROUP_ELEMENT element __attribute__((aligned(32))); // No register then straddles two cache lines.
typedef int frame;                                          // Entries stay on the curve itself.

static const point identity = {.x = FE_ONE, .w = FE_ONE};

INLINE uint64_t curve_contains(const affine *p) {
    fe excess;
    curve_equation(&excess, p);
    return fe_is_zero(&excess);
}

INLINE void point_start(point *out, const entry *term, uint64_t negate) {
    *out = identity;
    point_add(out, term, negate);
}

#ifndef comb_add
INLINE void comb_add(point *p, const comb_entry *term, uint64_t negate) {
    entry whole;
    entry_from_comb(&whole, term);
    point_add(p, &whole, negate);
}
#endif

INLINE void comb_start(point *out, const comb_entry *term, uint64_t negate) {
    *out = identity;
    comb_add(out, term, negate);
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
