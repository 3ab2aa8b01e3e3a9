// Decompression on Edwards curves, where two square roots side by side save time.
#ifndef DECOMPRESS_H
#define DECOMPRESS_H

#include "compress.h"
#include "signed_coordinate.h"

// 1 or 2 points. x^2 = (1 - y^2) / (a - d y^2). Returns 0, or -1 if either is invalid.
INLINE int decompress_vartime(affine *out, const uint8_t *const *bytes, int count) {
    static const fe one = {{1}}, a = CURVE_A, d = CURVE_D;
    fe top[2], product[2], root[2], bottom;
    for (int i = 0; i < count; i++) {
        if (signed_coordinate_load(&out[i].y, bytes[i]))
            return -1;
        fe_sqr(&top[i], &out[i].y);
        fe_mul(&bottom, &top[i], &d);
        fe_sub(&bottom, &a, &bottom);
        fe_sub(&top[i], &one, &top[i]);
        fe_mul(&product[i], &top[i], &bottom);
        if (fe_is_zero(&top[i]))
            product[i] = one;
    }
    int status = fe_inverse_roots_vartime(root, product, count);
    for (int i = 0; i < count; i++) {
        fe_mul(&out[i].x, &top[i], &root[i]);
        status |= signed_coordinate_match_vartime(&out[i].x, bytes[i]);
    }
    return status;
}

#endif
