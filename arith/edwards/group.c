// group.h for Edwards curves.
#include "group.h"

#include "multiply.h"
#include "public.h"
#include "result.h"

// In a subgroup of odd order, only the identity has x = 0.
static int to_element(affine *out, const point *p) {
    point_to_result(out, p);
    return made_public(fe_is_zero(&p->x)) ? -1 : 0;
}

int group_multiply(affine *out, const uint8_t n[SCALAR_BYTES], const affine *p) {
    uint64_t k[SCALAR_WORDS];
    point base, product;
    words_load(k, n, SCALAR_WORDS);
    clear_cofactor(&base, p);
    multiply(&product, k, &base);
    return to_element(out, &product);
}

int group_multiply_base(affine *out, const uint8_t n[SCALAR_BYTES]) {
    uint64_t k[SCALAR_WORDS];
    point product;
    words_load(k, n, SCALAR_WORDS);
    comb_multiply(&product, k);
    return to_element(out, &product);
}
