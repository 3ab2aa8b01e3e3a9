// edwards/result.h for exchange/inverted.h, which needs only 1/x: a product has that in place of x, and no y.
#ifndef RESULT_H
#define RESULT_H

#include "curve.h"

INLINE void point_to_result(affine *out, const point *p) {
    fe_invert(&out->x, &p->x);
    fe_mul(&out->x, &out->x, &p->z);
}

#endif
