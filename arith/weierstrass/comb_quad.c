// Fixed-base multiplication on y^2 = x^3 + b. The four passes of the comb run at once, one in each lane.
// An addition that fails leaves its lane's z at 0, and the product of all four goes into the result's z.
#include "curve_quads.h"

#include "comb_lanes.h"
#include "multiply.h"

void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    uint64_t negative[4] = {0};
    four_points sums;
    comb_passes(&sums, negative, k);

    point points[4];
    entry passes[4];
    frame scale = {{1}};
    for (int lane = 0; lane < 4; lane++) {
        lane_get(&points[lane].x, &sums.x, lane);
        lane_get(&points[lane].y, &sums.y, lane);
        lane_get(&points[lane].z, &sums.z, lane);
    }
    curve_make_table(passes, points, 4, &scale);
    point_start(out, &passes[3], negative[3]);
    for (int lane = 2; lane >= 0; lane--) {
        point_double(out);
        point_add(out, &passes[lane], negative[lane]);
    }
    curve_leave_frame(out, &scale);
}
