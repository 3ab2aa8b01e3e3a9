// The binary method, which Müller's paper takes as its baseline.
#include "multiply.h"

void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base) {
    entry term;
    int started = 0;
    entry_from_point(&term, base);
    *out = identity;
    for (int position = 64 * SCALAR_WORDS - 1; position >= 0; position--) {
        if (started)
            point_double(out);
        if (words_bits(k, SCALAR_WORDS, position, 1)) {
            point_add(out, &term, 0);
            started = 1;
        }
    }
}
