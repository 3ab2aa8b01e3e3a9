// Fixed-base multiplication on y^2 = x^3 + b. The four passes of the comb run at once, one in each lane.
// No addition within a pass can fail, which the generator checks, and those between passes are complete.
#include "signed_lanes.h"

#include "comb_lanes.h"
#include "multiply.h"

void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    uint64_t negative[4] = {0};
    four_points sums;
    four_passes passes;
    comb_passes(&sums, negative, k);
    four_comb_finish(&passes, &sums);
    sum_passes(out, (const fe_quad *)&passes, negative);
}
