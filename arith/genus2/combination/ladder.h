// Verification without an endomorphism. The ladder is faster than any chain of doublings in the Jacobian.
#ifndef COMBINATION_H
#define COMBINATION_H

#include "multiply.h"

// [k]G + [h c]p, for k and c below r. Gives up with -1, as it does if [h]p is 0. The formulas may fail.
INLINE int combine_vartime(point *out, const uint64_t k[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS],
                           const affine *p) {
    point multiple;
    if (jacobian_multiply(&multiple, c, p))
        return -1;
    comb_multiply(out, k);
    point_sum(out, out, &multiple);
    return 0;
}

#endif
