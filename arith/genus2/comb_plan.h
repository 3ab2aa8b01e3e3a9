// The comb of comb.h for a public scalar, which may index the table directly.
#ifndef COMB_PLAN_H
#define COMB_PLAN_H

#include "comb.h"
#include "comb_table.h"
#include "wnaf.h"

// Plans [k]G.
INLINE void plan_comb_vartime(addition_plan *plan, const uint64_t k[SCALAR_WORDS]) {
    comb_signs signs;
    comb_recode(&signs, k);
    for (int pass = 0; pass < COMB_SPACING; pass++) {
        for (int block = COMB_BLOCKS - 1; block >= 0; block--) {
            uint64_t negate, index = comb_digit(&negate, &signs, block, pass);
            plan_add_vartime(plan, pass, comb_table[block][index], COMB_ENTRY, negate);
        }
    }
}

#endif
