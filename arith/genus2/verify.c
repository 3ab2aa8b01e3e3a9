// verify.h for a Jacobian: [h s]G + [h c](-A) must be [h]R. A signer can make the fast formulas fail on that,
// and Cantor's algorithm then decides.
#include "verify.h"

#include "cantor.h"
#include "combination.h"
#include "decompress.h"

static int verify_completely(const affine *r, const affine *minus_a, const uint64_t hs[SCALAR_WORDS],
                             const uint64_t c[SCALAR_WORDS]) {
    static const affine generator = GROUP_GENERATOR;
    divisor total = divisor_from_affine(minus_a), base = divisor_from_affine(&generator);
    divisor_clear_cofactor_vartime(&total);
    if (total.degree == 0)
        return -1;
    divisor_multiply_vartime(&total, c);
    divisor_multiply_vartime(&base, hs);
    divisor_add_vartime(&total, &base);

    affine minus_r;
    affine_negate(&minus_r, r);
    divisor commitment = divisor_from_affine(&minus_r);
    divisor_clear_cofactor_vartime(&commitment);
    divisor_add_vartime(&total, &commitment);
    return total.degree == 0 ? 0 : -1;
}

int group_verify_vartime(const uint8_t r[COMPRESSED_BYTES], const uint8_t a[COMPRESSED_BYTES],
                         const uint64_t s[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS]) {
    static const uint64_t h[SCALAR_WORDS] = {GROUP_CLEARING}, zero[SCALAR_WORDS];
    affine decoded[2], *commitment = &decoded[0], *key = &decoded[1], gap;
    if (decompress_together_vartime(decoded, (const uint8_t *[]){r, a}, 2))
        return -1;
    uint64_t hs[SCALAR_WORDS];
    scalar_multiply_add(hs, h, s, zero);
    affine_negate(key, key);

    point left, right;
    point_start(&right, commitment, 0);
    point_clear_cofactor(&right);
    if (combine_vartime(&left, hs, c, key) || point_has_failed(&left) || point_has_failed(&right))
        return verify_completely(commitment, key, hs, c);
    point_gap(&gap, &left, &right);
    return fe_is_zero(&gap.q) && fe_is_zero(&gap.r) && fe_is_zero(&gap.s) && fe_is_zero(&gap.t) ? 0 : -1;
}
