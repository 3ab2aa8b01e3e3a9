// compress.h for y^2 = x^3 + b of odd order, where y is never 0: x, and the parity of y.
#include "compress.h"

#include "signed_coordinate.h"

void group_compress(uint8_t bytes[COMPRESSED_BYTES], const affine *p) {
    signed_coordinate_store(bytes, &p->x, &p->y);
}

int group_decompress_vartime(affine *out, const uint8_t bytes[COMPRESSED_BYTES]) {
    static const fe b = CURVE_B;
    fe square;
    if (signed_coordinate_load(&out->x, bytes))
        return -1;
    fe_sqr(&square, &out->x);
    fe_mul(&square, &square, &out->x);
    fe_add(&square, &square, &b);
    if (fe_inverse_roots_vartime(&out->y, &square, 1))
        return -1;
    fe_mul(&out->y, &out->y, &square);
    return signed_coordinate_match_vartime(&out->y, bytes);
}
