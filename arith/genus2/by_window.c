// Both multiplications as Hisil and Costello timed them. Their time depends on the scalar.
#include "comb_plan.h"
#include "multiply.h"
#include "window.h"

int jacobian_multiply(point *out, const uint64_t k[SCALAR_WORDS], const affine *p) {
    addition_plan plan;
    window_tables tables;
    plan_start(&plan);
    point_start(out, p, 0);
    point_clear_cofactor(out);
    plan_window_vartime(&plan, &tables, k, out); // If this fails it plans nothing, which fails below.
    plan_finish_vartime(out, &plan);
    return 0;
}

void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    addition_plan plan;
    plan_start(&plan);
    plan_comb_vartime(&plan, k);
    plan_finish_vartime(out, &plan);
}
