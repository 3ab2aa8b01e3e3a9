// The table entries of verify.c and their sum, on the kernels of curve.h.
#ifndef TERMS_H
#define TERMS_H

#include "odd_multiples.h"
#include "wnaf.h"

typedef entry term;
#define make_terms odd_multiples

// Zero exactly if the sum's x is. The plan is not empty.
INLINE void sum_terms_vartime(fe *x, const addition_plan *plan) {
    point total = {0};
    interleave_vartime(&total, plan);
    *x = total.x;
}

#endif
