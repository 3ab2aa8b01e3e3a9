// Fixed-base multiplication in a Jacobian. The four passes of the comb run at once, one in each lane.
#include "comb_kernels.h"
#include "comb_lanes.h"
#include "multiply.h"

// The sign of w is that of the point.
static void take_pass(point *out, const four_points *sums, int lane, uint64_t negate) {
    fe minus_w;
    lane_get(&out->q, &sums->q, lane);
    lane_get(&out->r, &sums->r, lane);
    lane_get(&out->s, &sums->s, lane);
    lane_get(&out->t, &sums->t, lane);
    lane_get(&out->z, &sums->z, lane);
    lane_get(&out->w, &sums->w, lane);
    fe_sqr(&out->ww, &out->w);
    fe_neg(&minus_w, &out->w);
    fe_select(&out->w, &minus_w, &out->w, negate);
}

void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    uint64_t negative[4] = {0};
    four_points sums;
    comb_passes(&sums, negative, k);
    take_pass(out, &sums, 3, negative[3]);
    for (int lane = 2; lane >= 0; lane--) {
        point pass;
        point_double(out);
        take_pass(&pass, &sums, lane, negative[lane]);
        point_sum(out, out, &pass);
    }
}
