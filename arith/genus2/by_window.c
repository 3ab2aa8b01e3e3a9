// Both multiplications as Hisil and Costello timed them. Their time depends on the scalar.
#include "comb.h"
#include "comb_table.h"
#include "multiply.h"
#include "window.h"

int jacobian_multiply(point *out, const uint64_t k[SCALAR_WORDS], const affine *p) {
    addition_plan plan;
    window_tables tables;
    plan_start(&plan);
    plan_window_vartime(&plan, &tables, k, p); // If this fails it plans nothing, which fails below.
    plan_finish_vartime(out, &plan);
    return 0;
}

// The digits index the table directly.
void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    addition_plan plan;
    comb_signs signs;
    plan_start(&plan);
    comb_recode(&signs, k);
    for (int pass = 0; pass < COMB_SPACING; pass++) {
        for (int block = COMB_BLOCKS - 1; block >= 0; block--) {
            uint64_t negate, index = comb_digit(&negate, &signs, block, pass);
            plan_add_vartime(&plan, pass, comb_table[block][index], COMB_ENTRY, negate);
        }
    }
    plan_finish_vartime(out, &plan);
}
