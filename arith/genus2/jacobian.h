// The coordinates of kernels.h, as comb.c and wnaf.h need them.
#ifndef JACOBIAN_H
#define JACOBIAN_H

#include "kernels.h"
#include "scalar.h"

typedef affine entry, comb_entry;
#define comb_add point_add
#define comb_start point_start

// 1 if a formula on the way to p met a case that it does not handle, and otherwise 0.
INLINE uint64_t point_has_failed(const point *p) {
    fe denominator;
    point_denominator(&denominator, p);
    return fe_is_zero(&denominator);
}

#endif
