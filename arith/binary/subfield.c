// group.h for curves with coefficients in a small subfield, whichever file supplies the multiplications.
#include "group.h"
#include "multiply.h"
#include "public.h"

static void load_scalar(uint64_t k[SCALAR_WORDS], const uint8_t n[SCALAR_BYTES]) {
    uint8_t whole[8 * SCALAR_WORDS] = {0};
    memcpy(whole, n, SCALAR_BYTES);
    words_load(k, whole, SCALAR_WORDS);
}

static int to_element(affine *out, const point *p) {
    fe inverse;
    fe_invert(&inverse, &p->z);
    affine_from_point(out, p, &inverse);
    return made_public(fe_is_zero(&p->z)) ? -1 : 0;
}

// Doublings clear the even part of the cofactor, which makes the addition complete. The odd part goes into
// the scalar: an expansion in the Frobenius map is valid outside the subgroup too.
int group_multiply(affine *out, const uint8_t n[SCALAR_BYTES], const affine *p) {
    enum { EVEN_PART = GROUP_CLEARING & -GROUP_CLEARING };
    const uint64_t odd_part = GROUP_CLEARING / EVEN_PART;
    uint64_t k[SCALAR_WORDS], reduced[SCALAR_WORDS];
    point base, product;
    load_scalar(k, n);
    scalar_reduce(reduced, k, SCALAR_WORDS);
    words_mul(k, SCALAR_WORDS, reduced, SCALAR_WORDS, &odd_part, 1);
    point_from_affine(&base, p);
    for (int cleared = 1; cleared < EVEN_PART; cleared *= 2)
        point_double(&base);
    multiply(&product, k, &base);
    return to_element(out, &product);
}

int group_multiply_base(affine *out, const uint8_t n[SCALAR_BYTES]) {
    uint64_t k[SCALAR_WORDS];
    point product;
    load_scalar(k, n);
    comb_multiply(&product, k);
    return to_element(out, &product);
}
