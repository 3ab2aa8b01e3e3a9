// verify.h for y^2 = x^3 + b of prime order. R is never decompressed: [s]G - [c]A is compressed instead.
#include "verify.h"

#include "base_table.h"
#include "decompose.h"
#include "decompress.h"
#include "odd_multiples.h"

enum { WIDTH = 5, ENTRIES = 1 << (WIDTH - 2) };

// The same plan with formulas that have no exception. A signer can pick a key that makes the fast ones fail.
static int interleave_completely(affine *out, const addition_plan *plan) {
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
static int planned_sum(affine *out, const addition_plan *plan) {
    point total;
    if (!interleave_vartime(&total, plan) || fe_is_zero(&total.z))
        return interleave_completely(out, plan);
    point_to_affine(out, &total);
    return 0;
}

// The odd multiples of a compressed point, with one root for both y and the inversion. They start from
// (x y^2, y^4), which is the point on the isomorphic curve that scales by y. Returns 0, or -1 if there is no
// y.
static int key_multiples(affine out[ENTRIES], const uint8_t bytes[COMPRESSED_BYTES]) {
    point scaled = {.z = {{1}}};
    pending_multiples pending;
    fe yy, product, square, inverse, y;
    if (load_x_and_y_squared(&scaled.x, &yy, bytes))
        return -1;
    fe_mul(&scaled.x, &scaled.x, &yy);
    fe_sqr(&scaled.y, &yy);
    odd_multiples_start(&pending, &scaled, ENTRIES);
    fe_mul(&product, &yy, &pending.denominator);
    fe_mul(&square, &product, &pending.denominator);
    if (fe_inverse_roots_vartime(&inverse, &square, 1))
        return -1;
    fe_mul(&y, &product, &inverse);
    if (fe_is_odd(&y) != signed_coordinate_sign(bytes))
        fe_neg(&inverse, &inverse);
    odd_multiples_finish(out, &pending, inverse, ENTRIES);
    return 0;
}

int group_verify_vartime(const uint8_t r[COMPRESSED_BYTES], const uint8_t a[COMPRESSED_BYTES],
                         const uint64_t s[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS]) {
    affine tables[DIMENSION][ENTRIES], sum;
    if (key_multiples(tables[0], a))
        return -1;
    map_tables((affine *)tables, ENTRIES, DIMENSION);

    sub_scalars parts;
    addition_plan plan;
    decompose(&parts, c);
    plan_start(&plan);
    for (int j = 0; j < DIMENSION; j++)
        plan_wnaf_vartime(&plan, parts.magnitude[j], PART_WORDS, !parts.negative[j], WIDTH, tables[j], ENTRY);
    plan_base_vartime(&plan, s);
    if (planned_sum(&sum, &plan))
        return -1;

    uint8_t expected[COMPRESSED_BYTES];
    group_compress(expected, &sum);
    return memcmp(expected, r, COMPRESSED_BYTES) ? -1 : 0;
}
