// The half of decompression on y^2 = x^3 + b that comes before the square root.
#ifndef DECOMPRESS_H
#define DECOMPRESS_H

#include "compress.h"
#include "signed_coordinate.h"

// Returns 0, or -1 unless x is canonical.
INLINE int load_x_and_y_squared(fe *x, fe *square, const uint8_t bytes[COMPRESSED_BYTES]) {
    static const fe b = CURVE_B;
    int status = signed_coordinate_load(x, bytes);
    fe_sqr(square, x);
    fe_mul(square, square, x);
    fe_add(square, square, &b);
    return status;
}

#endif
