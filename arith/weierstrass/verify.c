// verify.h for y^2 = x^3 + b of prime order. R is never decompressed: [s]G - [c]A is compressed instead.
#include "verify.h"

#include "base_table.h"
#include "decompose.h"
#include "terms.h"

enum { WIDTH = 5, ENTRIES = 1 << (WIDTH - 2) };

int group_verify_vartime(const uint8_t r[COMPRESSED_BYTES], const uint8_t a[COMPRESSED_BYTES],
                         const uint64_t s[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS]) {
    term tables[DIMENSION][ENTRIES];
    affine sum;
    if (key_terms_vartime((term *)tables, a, ENTRIES))
        return -1;

    sub_scalars parts;
    addition_plan plan;
    decompose(&parts, c);
    plan_start(&plan);
    for (int j = 0; j < DIMENSION; j++)
        plan_wnaf_vartime(&plan, parts.magnitude[j], PART_WORDS, !parts.negative[j], WIDTH, tables[j],
                          sizeof(term));
    plan_base_vartime(&plan, s);
    if (sum_terms_vartime(&sum, &plan))
        return -1;

    uint8_t expected[COMPRESSED_BYTES];
    group_compress(expected, &sum);
    return memcmp(expected, r, COMPRESSED_BYTES) ? -1 : 0;
}
