// compress.h for y^2 = x^3 + b of odd order, where y is never 0: x, and the parity of y.
#include "decompress.h"

void group_compress(uint8_t bytes[COMPRESSED_BYTES], const affine *p) {
    signed_coordinate_store(bytes, &p->x, &p->y);
}

int group_decompress_vartime(affine *out, const uint8_t bytes[COMPRESSED_BYTES]) {
    fe square;
    if (load_x_and_y_squared(&out->x, &square, bytes) || fe_inverse_roots_vartime(&out->y, &square, 1))
        return -1;
    fe_mul(&out->y, &out->y, &square);
    return signed_coordinate_match_vartime(&out->y, bytes);
}
