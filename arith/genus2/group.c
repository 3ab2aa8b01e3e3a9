// group.h for a Jacobian of genus 2: the fast method, and Cantor's algorithm where its formulas fail.
#include "group.h"

#include "cantor.h"
#include "multiply.h"
#include "public.h"

// `product` is [k]p, or [h k]p if `cleared`, unless the formulas failed. docs/genus2.md says how rarely they
// do.
static int to_element(affine *out, const point *product, const uint64_t k[SCALAR_WORDS], const affine *p,
                      int cleared) {
    if (!made_public(point_has_failed(product))) {
        point_to_affine(out, product);
        return 0;
    }
    uint64_t reduced[SCALAR_WORDS];
    divisor d = divisor_from_affine(p);
    scalar_reduce(reduced, k, SCALAR_WORDS);
    if (cleared)
        divisor_clear_cofactor_vartime(&d);
    divisor_multiply_vartime(&d, reduced);
    return divisor_to_affine(out, &d);
}

int group_multiply(affine *out, const uint8_t n[SCALAR_BYTES], const affine *p) {
    uint64_t k[SCALAR_WORDS];
    point product;
    words_load(k, n, SCALAR_WORDS);
    return jacobian_multiply(&product, k, p) ? -1 : to_element(out, &product, k, p, 1);
}

int group_multiply_base(affine *out, const uint8_t n[SCALAR_BYTES]) {
    static const affine generator = GROUP_GENERATOR;
    uint64_t k[SCALAR_WORDS];
    point product;
    words_load(k, n, SCALAR_WORDS);
    comb_multiply(&product, k);
    return to_element(out, &product, k, &generator, 0);
}
