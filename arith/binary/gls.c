// group.h for the subgroup of index 2 of a binary GLS curve. An element is written as v = sqrt(w/x).
#include "group.h"
#include "linear.h"
#include "multiply.h"
#include "public.h"
#include "quadratic_root.h"
#include "square_root.h"

// Two points share v, and their x are the roots of x^2 + d x + b with d = v^2 + v + a. As a has trace 1, so
// has d, and so has exactly one root: the x of the point of odd order. v = 0 has no root.
int group_decode(element *out, const uint8_t bytes[GROUP_BYTES]) {
    static const fe a = CURVE_A, b = CURVE_B, one = FE_ONE;
    fe v, v_squared, d, ratio, other;
    uint64_t valid = fe_decode(&v, bytes);
    fe_sqr(&v_squared, &v);
    fe_add(&d, &v, &a);
    fe_add(&d, &d, &v_squared);
    fe_sqr(&ratio, &d);
    fe_invert(&ratio, &ratio);
    fe_mul(&ratio, &ratio, &b);
    valid &= 1 ^ fe_trace(&ratio);
    fe_map(&ratio, &ratio, quadratic_root);
    fe_mul(&out->x, &ratio, &d);
    fe_add(&other, &out->x, &d);
    fe_select(&out->x, &out->x, &other, fe_trace(&out->x));
    fe_mul(&out->w, &out->x, &v_squared);
    out->z = one;
    out->t = out->x;
    return made_public(valid) ? 0 : -1;
}

void group_encode(uint8_t bytes[GROUP_BYTES], const element *p) {
    fe v;
    fe_invert(&v, &p->t);
    fe_mul(&v, &v, &p->w);
    fe_map(&v, &v, square_root);
    fe_encode(bytes, &v);
}

int group_multiply(element *out, const uint8_t n[SCALAR_BYTES], const element *p) {
    uint64_t k[SCALAR_WORDS];
    words_load(k, n, SCALAR_WORDS);
    multiply(out, k, p);
    return made_public(fe_is_zero(&out->z)) ? -1 : 0;
}

int group_multiply_base(element *out, const uint8_t n[SCALAR_BYTES]) {
    uint64_t k[SCALAR_WORDS];
    words_load(k, n, SCALAR_WORDS);
    comb_multiply(out, k);
    return made_public(fe_is_zero(&out->z)) ? -1 : 0;
}
