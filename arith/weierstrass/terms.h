// The table entries of verify.c and their sum, on the kernels of curve.h.
#ifndef TERMS_H
#define TERMS_H

#include "decompress.h"
#include "odd_multiples.h"
#include "wnaf.h"

typedef entry term;

// The same plan with formulas that have no exception. A signer can pick a key that makes the fast ones fail.
static inline int interleave_completely(affine *out, const addition_plan *plan) {
    projective total = {.y = {{1}}};
    for (int position = plan->length - 1; position >= 0; position--) {
        complete_add(&total, &total, &total);
        for (int i = plan->first[position]; i; i = plan->additions[i].next) {
            point term;
            point_start(&term, plan->additions[i].entry, plan->additions[i].negate);
            complete_add(&total, &total, &(projective){term.x, term.y, term.z});
        }
    }
    return projective_to_affine(out, &total) ? -1 : 0;
}

// Returns 0, or -1 for the identity.
INLINE int sum_terms_vartime(affine *out, const addition_plan *plan) {
    point total;
    if (!interleave_vartime(&total, plan) || fe_is_zero(&total.z))
        return interleave_completely(out, plan);
    point_to_affine(out, &total);
    return 0;
}

// out[j count + i] = [2i + 1] map_j(P), for a compressed P. Returns 0, or -1 if that is invalid.
// One root gives both y and the inversion: the multiples start from (x y^2, y^4), which is the point on the
// isomorphic curve that scales by y.
INLINE int key_terms_vartime(term *out, const uint8_t bytes[COMPRESSED_BYTES], int count) {
    point scaled = {.z = {{1}}};
    pending_multiples pending;
    fe yy, product, square, inverse, y;
    if (load_x_and_y_squared(&scaled.x, &yy, bytes))
        return -1;
    fe_mul(&scaled.x, &scaled.x, &yy);
    fe_sqr(&scaled.y, &yy);
    odd_multiples_start(&pending, &scaled, count);
    fe_mul(&product, &yy, &pending.denominator);
    fe_mul(&square, &product, &pending.denominator);
    if (fe_inverse_roots_vartime(&inverse, &square, 1))
        return -1;
    fe_mul(&y, &product, &inverse);
    if (fe_is_odd(&y) != signed_coordinate_sign(bytes))
        fe_neg(&inverse, &inverse);
    odd_multiples_finish(out, &pending, inverse, count);
    map_tables(out, count, DIMENSION);
    return 0;
}

#endif
