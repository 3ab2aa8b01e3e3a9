// group.h for X25519, which clamps its scalars and accepts every input.
#include "group.h"

#include "clamp.h"
#include "multiply.h"

static int divide(fe *out, const fe *top, const fe *bottom) {
    fe inverse;
    fe_invert(&inverse, bottom);
    fe_mul(out, top, &inverse);
    return 0;
}

int group_decode(fe *out, const uint8_t bytes[GROUP_BYTES]) {
    fe_load_low_bits(out, bytes);
    return 0;
}

void group_encode(uint8_t bytes[GROUP_BYTES], const fe *p) {
    fe_encode(bytes, p);
}

int group_multiply(fe *out, const uint8_t n[SCALAR_BYTES], const fe *p) {
    uint64_t k[SCALAR_WORDS];
    fe x, z;
    clamp(k, n);
    ladder(&x, &z, k, p);
    return divide(out, &x, &z);
}

// On the Edwards form, where u = (1 + y) / (1 - y).
int group_multiply_base(fe *out, const uint8_t n[SCALAR_BYTES]) {
    uint64_t k[SCALAR_WORDS];
    point product;
    fe sum, difference;
    clamp(k, n);
    comb_multiply(&product, k);
    fe_add(&sum, &product.z, &product.y);
    fe_sub(&difference, &product.z, &product.y);
    return divide(out, &sum, &difference);
}
