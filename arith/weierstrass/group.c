// group.h for y^2 = x^3 + b of prime order.
//
// The fast addition fails, leaving z = 0, only where the digits so far sum to a multiple of the order. That
// depends on the scalar alone and holds for fewer than 2^-100 of them, which take the complete path.
#include "group.h"

#include "multiply.h"
#include "public.h"

// Each point is scaled by the z of all the others. out[i].x holds the product of those before it meanwhile.
void curve_make_table(affine *out, const point *points, int count, frame *scale) {
    out[1].x = points[0].z;
    for (int i = 2; i < count; i++)
        fe_mul(&out[i].x, &out[i - 1].x, &points[i - 1].z);
    fe others = out[count - 1].x, after = points[count - 1].z;
    point_rescale(&out[count - 1], &points[count - 1], &others);
    for (int i = count - 2; i >= 0; i--) {
        if (i > 0)
            fe_mul(&others, &out[i].x, &after);
        point_rescale(&out[i], &points[i], i > 0 ? &others : &after);
        fe_mul(&after, &after, &points[i].z);
    }
    fe_mul(scale, scale, &after);
}

// Double and always add, with formulas that have no exception.
static int multiply_completely(affine *out, const uint64_t k[SCALAR_WORDS], const affine *p) {
    projective base = {p->x, p->y, {{1}}}, total = {.y = {{1}}}, sum;
    for (int position = 64 * SCALAR_WORDS - 1; position >= 0; position--) {
        uint64_t bit = words_bits(k, SCALAR_WORDS, position, 1);
        complete_add(&total, &total, &total);
        complete_add(&sum, &total, &base);
        fe_select(&total.x, &sum.x, &total.x, bit);
        fe_select(&total.y, &sum.y, &total.y, bit);
        fe_select(&total.z, &sum.z, &total.z, bit);
    }
    return made_public(projective_to_affine(out, &total)) ? -1 : 0;
}

// `product` is [k]p unless the fast formulas failed.
static int to_element(affine *out, const point *product, const uint64_t k[SCALAR_WORDS], const affine *p) {
    if (made_public(fe_is_zero(&product->z)))
        return multiply_completely(out, k, p);
    point_to_affine(out, product);
    return 0;
}

int group_multiply(affine *out, const uint8_t n[SCALAR_BYTES], const affine *p) {
    uint64_t k[SCALAR_WORDS];
    point base, product;
    words_load(k, n, SCALAR_WORDS);
    point_start(&base, p, 0);
    multiply(&product, k, &base);
    return to_element(out, &product, k, p);
}

int group_multiply_base(affine *out, const uint8_t n[SCALAR_BYTES]) {
    static const affine generator = GROUP_GENERATOR;
    uint64_t k[SCALAR_WORDS];
    point product;
    words_load(k, n, SCALAR_WORDS);
    comb_multiply(&product, k);
    return to_element(out, &product, k, &generator);
}
