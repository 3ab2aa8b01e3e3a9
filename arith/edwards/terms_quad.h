// The table entries of verify.c and their sum, with a point's coordinates in four lanes.
#ifndef TERMS_H
#define TERMS_H

#include "wnaf_lanes.h"

// Zero exactly if the sum's x is.
INLINE void sum_terms_vartime(fe *x, const addition_plan *plan) {
    signed_sum total;
    interleave_lanes_vartime(&total, plan);
    lane_get(x, &total.lanes, 0);
}

#endif
