// Verification with an endomorphism: one short chain of doublings for the parts of both scalars.
#ifndef COMBINATION_H
#define COMBINATION_H

#include "base_table.h"
#include "window.h"

// [k]G + [h c]p, for k and c below r. Gives up with -1, as it does if [h]p is 0. The formulas may fail.
INLINE int combine_vartime(point *out, const uint64_t k[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS],
                           const affine *p) {
    addition_plan plan;
    window_tables tables;
    plan_start(&plan);
    if (plan_window_vartime(&plan, &tables, c, p))
        return -1;
    plan_base_vartime(&plan, k);
    plan_finish_vartime(out, &plan);
    return 0;
}

#endif
