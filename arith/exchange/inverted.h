// The format of eBACS's crypto_dh/gls1271: inverted coordinates X = 1/x and Y = 1/y, and big-endian numbers.
// The secret key is k0 and k1 for the scalar k = k0 + k1 lambda.
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "formats.h"
#include "group.h"
#include "root.h"
#include "scalar.h"

enum { HALF_BYTES = 16, HALF_WORDS = 2 };

// Between two big-endian halves and two little-endian ones.
INLINE void reverse_halves(uint8_t *out, const uint8_t *bytes) {
    uint64_t words[2 * HALF_WORDS], reversed[2 * HALF_WORDS];
    words_load(words, bytes, 2 * HALF_WORDS);
    UNROLLED for (int i = 0; i < 2 * HALF_WORDS; i++) reversed[i] = __builtin_bswap64(words[i ^ 1]);
    words_store(out, reversed, 2 * HALF_WORDS);
}

// The format masks the last byte of each half, which is its least significant.
INLINE void secret_key_prepare(uint8_t *sk) {
    sk[HALF_BYTES - 1] &= 0x3f;
    sk[2 * HALF_BYTES - 1] &= 0x3f;
}

INLINE void secret_key_scalar(uint64_t k[SCALAR_WORDS], const uint8_t *sk) {
    static const uint64_t lambda[SCALAR_WORDS] = EIGENVALUE;
    uint8_t halves[2 * HALF_BYTES];
    uint64_t k0[SCALAR_WORDS] = {0}, k1[SCALAR_WORDS] = {0};
    reverse_halves(halves, sk);
    words_load(k0, halves, HALF_WORDS);
    words_load(k1, halves + HALF_BYTES, HALF_WORDS);
    scalar_multiply_add(k, k1, lambda, k0);
}

INLINE void scalar_for_base(uint8_t n[SCALAR_BYTES], const uint8_t *sk) {
    uint64_t k[SCALAR_WORDS];
    secret_key_scalar(k, sk);
    words_store(n, k, SCALAR_WORDS);
}

// k/2 modulo r, since group_multiply doubles the point. As r < 2^255, k + r has no carry.
INLINE void scalar_for_point(uint8_t n[SCALAR_BYTES], const uint8_t *sk) {
    uint64_t k[SCALAR_WORDS], even[SCALAR_WORDS];
    secret_key_scalar(k, sk);
    words_add(even, k, group_order, SCALAR_WORDS);
    words_select(even, even, k, k[0] & 1, SCALAR_WORDS);
    words_shift_right(k, even, 1, SCALAR_WORDS);
    words_store(n, k, SCALAR_WORDS);
}

// y^2 = u/v for u = X^2 - a and v = X^2 - d, neither of which is ever 0. One root w = 1/sqrt(u v X^2) gives
// both y = u X w and x = u v X w^2. Either sign of y will do. X = 0 has order 2.
INLINE int public_key_decode(affine *out, const uint8_t *pk) {
    static const fe a = CURVE_A, d = CURVE_D;
    uint8_t bytes[FE_BYTES];
    fe inverted, ux, v, product, w;
    reverse_halves(bytes, pk);
    if (!fe_decode(&inverted, bytes))
        return -1;
    fe_sqr(&v, &inverted);
    fe_sub(&ux, &v, &a);
    fe_sub(&v, &v, &d);
    fe_mul(&ux, &ux, &inverted);
    fe_mul(&product, &ux, &v);
    fe_mul(&product, &product, &inverted);
    if (fe_inverse_roots_vartime(&w, &product, 1))
        return -1;
    fe_mul(&out->y, &ux, &w);
    fe_mul(&w, &w, &v);
    fe_mul(&out->x, &out->y, &w);
    return 0;
}

INLINE void encode_big_endian(uint8_t *out, const fe *value) {
    fe_encode(out, value);
    reverse_halves(out, out);
}

// A product's x is X already: see inverted_result.h.
INLINE void public_key_encode(uint8_t *pk, const affine *p) {
    encode_big_endian(pk, &p->x);
}

INLINE void shared_secret_encode(uint8_t *secret, const affine *p) {
    fe square;
    fe_sqr(&square, &p->x);
    encode_big_endian(secret, &square);
}

#endif
