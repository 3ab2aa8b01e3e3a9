// The Montgomery ladder in four lanes. Each step is told which of the two points to double.
#include "curve.h"
#include "quad_kernels.h"

void ladder(fe *x, fe *z, const uint64_t k[4], const fe *u) {
    static const fe one = {{1}};
    quad rungs, difference;
    fe plus, minus;
    fe_add(&plus, u, &one);
    fe_sub(&minus, u, &one);
    lanes_gather(&rungs, &one, &one, &plus, &minus);
    lanes_gather(&difference, u, u, u, u);

    for (int i = 3; i >= 0; i--) {
        const int skipped = i == 3; // Bit 255 is 0.
        uint64_t previous = k[i] >> 1 | (i < 3 ? k[i + 1] << 63 : 0);
        lane_bits swaps = same_bits((k[i] ^ previous) << skipped);
        ladder_steps(&rungs, &difference, &swaps, 64 - skipped);
    }

    // The last bit is 0, so the product is the point that was doubled last.
    lane_get(&plus, &rungs, 0);
    lane_get(&minus, &rungs, 1);
    fe_add(x, &plus, &minus);
    fe_sub(z, &plus, &minus);
}
