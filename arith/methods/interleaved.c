// multiply.h's variable base, in variable time.
#include "interleaved.h"

#include "multiply.h"

void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base) {
    sub_scalars parts;
    decompose(&parts, k);
    interleave_parts_vartime(out, &parts, 0, DIMENSION, base);
}
