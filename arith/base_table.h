// The wide tables of the base point that verification adds from.
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base_multiples.h"
#include "formats.h"
#include "scalar.h"
#include "wnaf.h"

// Adds [k]G, for k below r.
INLINE void plan_base_vartime(addition_plan *plan, const uint64_t k[SCALAR_WORDS]) {
    plan_folded_wnaf_vartime(plan, k, SCALAR_WORDS, 0, BASE_WIDTH, base_multiples, COMB_ENTRY, BASE_SPAN);
}

#endif
