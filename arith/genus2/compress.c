// compress.h for a Jacobian: q, r and two bits, as docs/protocols.md defines them.
//
// Modulo u = x^2 + q x + r, v = s x + t is a square root of f. So with n and m the norm and the trace of v,
// n^2 is the norm of f, m^2 is the trace of f plus 2n, and s m is the linear coefficient of f.
#include "decompress.h"

#include <string.h>

#include "root.h"

enum {
    HAS_OWN_BYTE = COMPRESSED_BYTES > 2 * FE_BYTES,
    NORM_BYTE = HAS_OWN_BYTE ? COMPRESSED_BYTES - 1 : FE_BYTES - 1,
    NORM_SHIFT = HAS_OWN_BYTE ? 6 : 7,
    SIGN_BYTE = COMPRESSED_BYTES - 1,
    SIGN_SHIFT = 7,
    MOST_AT_ONCE = 2,
};

void group_compress(uint8_t bytes[COMPRESSED_BYTES], const affine *p) {
    invariants of_v;
    affine_invariants(&of_v, p);
    uint64_t sign = fe_is_odd(&of_v.trace) | (fe_is_zero(&of_v.trace) & fe_is_odd(&p->s));
    bytes[SIGN_BYTE] = 0;
    fe_encode(bytes, &p->q);
    fe_encode(bytes + (size_t)FE_BYTES, &p->r);
    bytes[NORM_BYTE] |= (uint8_t)(fe_is_odd(&of_v.norm) << NORM_SHIFT);
    bytes[SIGN_BYTE] |= (uint8_t)(sign << SIGN_SHIFT);
}

// Ignores whatever is not canonical.
static void load_coefficient(fe *out, const uint8_t bytes[FE_BYTES]) {
    fe_load_low_bits(out, bytes);
    fe_canonical(out, out);
}

// As root.h has them, and 1 for 0.
static int inverse_roots(fe *out, const fe *squares, int count) {
    fe nonzero[MOST_AT_ONCE];
    for (int i = 0; i < count; i++)
        nonzero[i] = fe_is_zero(&squares[i]) ? (fe){{1}} : squares[i];
    return fe_inverse_roots_vartime(out, nonzero, count);
}

// Sets the sign of `inverse_root` so that the product has the parity of the lowest bit of `parity`.
static void multiply_to_parity(fe *product, fe *inverse_root, const fe *factor, unsigned parity) {
    fe_mul(product, inverse_root, factor);
    if (fe_is_odd(product) != (parity & 1)) {
        fe_neg(product, product);
        fe_neg(inverse_root, inverse_root);
    }
}

int decompress_together_vartime(affine *out, const uint8_t *const *bytes, int count) {
    residues f[MOST_AT_ONCE];
    invariants of_f[MOST_AT_ONCE];
    fe squares[MOST_AT_ONCE] = {0}, inverse[MOST_AT_ONCE], mm[MOST_AT_ONCE], numerator[MOST_AT_ONCE];
    for (int i = 0; i < count; i++) {
        load_coefficient(&out[i].q, bytes[i]);
        load_coefficient(&out[i].r, bytes[i] + (size_t)FE_BYTES);
        curve_residues(&f[i], &out[i]);
        affine_invariants(&of_f[i], &(affine){out[i].q, out[i].r, f[i].linear, f[i].constant});
        squares[i] = of_f[i].norm;
    }
    if (inverse_roots(inverse, squares, count))
        return -1;

    for (int i = 0; i < count; i++) {
        fe twice_n, discriminant;
        multiply_to_parity(&twice_n, &inverse[i], &squares[i], bytes[i][NORM_BYTE] >> NORM_SHIFT);
        fe_add(&twice_n, &twice_n, &twice_n);
        fe_add(&mm[i], &of_f[i].trace, &twice_n);
        squares[i] = mm[i];
        if (fe_is_zero(&mm[i])) { // Then take s from s^2 (q^2 - 4r) = the trace of f less 2n.
            affine_discriminant(&discriminant, &out[i]);
            fe_sub(&numerator[i], &of_f[i].trace, &twice_n);
            fe_mul(&squares[i], &numerator[i], &discriminant);
        }
    }
    if (inverse_roots(inverse, squares, count))
        return -1;

    for (int i = 0; i < count; i++) {
        const unsigned sign = bytes[i][SIGN_BYTE] >> SIGN_SHIFT;
        fe m = {{0}};
        if (fe_is_zero(&mm[i])) {
            multiply_to_parity(&out[i].s, &inverse[i], &numerator[i], sign);
        } else {
            multiply_to_parity(&m, &inverse[i], &mm[i], sign);
            fe_mul(&out[i].s, &inverse[i], &f[i].linear);
        }
        affine_with_trace(&out[i], &m);
        uint8_t canonical[COMPRESSED_BYTES];
        group_compress(canonical, &out[i]);
        if (!curve_contains(&out[i]) || memcmp(canonical, bytes[i], COMPRESSED_BYTES) != 0)
            return -1;
    }
    return 0;
}

int group_decompress_vartime(affine *out, const uint8_t bytes[COMPRESSED_BYTES]) {
    return decompress_together_vartime(out, &bytes, 1);
}
