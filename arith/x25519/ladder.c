// The Montgomery ladder. The two points are never swapped: each step is told which of them to double.
#include "curve.h"

void ladder(fe *x, fe *z, const uint64_t k[4], const fe *u) {
    rungs state = {.x2 = {{1}}, .x3 = *u, .z3 = {{1}}};
    uint64_t previous = 0;
    for (int position = 254; position >= 0; position--) {
        uint64_t bit = words_bits(k, 4, position, 1);
        ladder_step(&state, u, bit ^ previous);
        previous = bit;
    }
    // The last bit is 0, so the product is the point that was doubled last.
    *x = state.x2;
    *z = state.z2;
}
