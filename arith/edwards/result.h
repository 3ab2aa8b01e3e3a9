// The form in which group.c returns a product: affine.
#ifndef RESULT_H
#define RESULT_H

#include "curve.h"

INLINE void point_to_result(affine *out, const point *p) {
    fe inverse;
    fe_invert(&inverse, &p->z);
    fe_mul(&out->x, &p->x, &inverse);
    fe_mul(&out->y, &p->y, &inverse);
}

#endif
