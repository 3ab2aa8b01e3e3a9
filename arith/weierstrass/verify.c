// verify.h for y^2 = x^3 + b of prime order. R is never decompressed: [s]G - [c]A is compressed instead.
#include "verify.h"

#include "base_table.h"
#include "decompose.h"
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
    fe inverse;
    fe_invert(&inverse, &total.z);
    fe_mul(&out->x, &total.x, &inverse);
    fe_mul(&out->y, &total.y, &inverse);
    return fe_is_zero(&total.z) ? -1 : 0;
}

// Returns 0, or -1 for the identity.
static int planned_sum(affine *out, const addition_plan *plan) {
    point total;
    fe inverse;
    if (!interleave_vartime(&total, plan) || fe_is_zero(&total.z))
        return interleave_completely(out, plan);
    fe_invert(&inverse, &total.z);
    point_rescale(out, &total, &inverse);
    return 0;
}

int group_verify_vartime(const uint8_t r[COMPRESSED_BYTES], const uint8_t a[COMPRESSED_BYTES],
                         const uint64_t s[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS]) {
    affine key, tables[DIMENSION][ENTRIES], sum;
    point base;
    if (group_decompress_vartime(&key, a))
        return -1;
    point_start(&base, &key, 0);
    odd_multiples(tables[0], &base, ENTRIES);
    map_table(tables[1], tables[0], ENTRIES, first_map);
#if DIMENSION >= 4
    map_table(tables[2], tables[0], ENTRIES, second_map);
    map_table(tables[3], tables[1], ENTRIES, second_map);
#endif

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
