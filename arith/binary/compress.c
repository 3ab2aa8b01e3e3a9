// compress.h for binary curves: x, with the constant coefficient of y/x in the last bit. x is never 0.
#include "compress.h"

#include "linear.h"
#include "public.h"
#include "quadratic_root.h"

_Static_assert(COMPRESSED_BYTES == FE_BYTES && FP_BITS % 8, "x must leave a spare bit");

static uint64_t constant_coefficient(const fe *a) {
    fe reduced;
    fe_canonical(&reduced, a);
    return reduced.word[0] & 1;
}

void group_compress(uint8_t bytes[COMPRESSED_BYTES], const affine *p) {
    fe slope;
    fe_invert(&slope, &p->x);
    fe_mul(&slope, &slope, &p->y);
    fe_encode(bytes, &p->x);
    bytes[COMPRESSED_BYTES - 1] |= (uint8_t)(constant_coefficient(&slope) << 7);
}

// The slope s = y/x has s^2 + s = x + a + (b/x)^2.
int group_decompress_vartime(affine *out, const uint8_t bytes[COMPRESSED_BYTES]) {
    static const fe a = CURVE_A, b = CURVE_B;
    uint8_t x_bytes[FE_BYTES];
    fe slope;
    memcpy(x_bytes, bytes, sizeof x_bytes);
    x_bytes[FE_BYTES - 1] &= 0x7f;
    uint64_t valid = fe_decode(&out->x, x_bytes);
    fe_invert(&slope, &out->x);
    fe_mul(&slope, &slope, &b);
    fe_sqr(&slope, &slope);
    fe_add(&slope, &slope, &a);
    fe_add(&slope, &slope, &out->x);
    valid &= 1 ^ (fe_trace(&slope) | fe_is_zero(&out->x));
    fe_map(&slope, &slope, quadratic_root);
    slope.word[0] ^= constant_coefficient(&slope) ^ bytes[COMPRESSED_BYTES - 1] >> 7;
    fe_mul(&out->y, &slope, &out->x);
    return made_public(valid) ? 0 : -1;
}
