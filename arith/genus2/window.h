// Hisil and Costello's variable-time methods, as parts of a plan of wnaf.h.
#ifndef WINDOW_H
#define WINDOW_H

#include "wnaf.h"

enum { WINDOW_ENTRIES = 1 << (WINDOW_BITS - 2) };

// The odd multiples of a point, and of its images under the powers of the endomorphism.
typedef struct {
    affine multiple[DIMENSION][WINDOW_ENTRIES];
} window_tables;

// Plans [h k]p. The tables must outlive the plan. Returns 0, or -1 if the formulas failed.
#define plan_window_vartime CRYPTO_NAMESPACE(plan_window_vartime)
int plan_window_vartime(addition_plan *plan, window_tables *tables, const uint64_t k[SCALAR_WORDS],
                        const affine *p);

// The sum of all that was planned. The empty sum counts as a failure of the formulas.
INLINE void plan_finish_vartime(point *out, const addition_plan *plan) {
    if (!interleave_vartime(out, plan))
        *out = (point){0};
}

#endif
