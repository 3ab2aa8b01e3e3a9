// Fixed-base multiplication on an Edwards curve. The four passes of the comb run at once, one in each lane.
#include "signed_lanes.h"

#include "comb_lanes.h"
#include "multiply.h"

void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    uint64_t negative[4] = {0};
    four_points sums;
    comb_passes(&sums, negative, k);
    sum_passes(out, (const fe_quad *)&sums, negative);
}
