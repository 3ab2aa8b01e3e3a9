// Hisil and Costello's hybrid: a comb in the Jacobian of the twist, then the map to the surface.
#include "group.h"
#include "multiply.h"
#include "public.h"

int group_multiply_base(ratios *out, const uint8_t n[SCALAR_BYTES]) {
    static const ratios base = KUMMER_BASE;
    uint64_t k[SCALAR_WORDS];
    point product;
    theta image;
    words_load(k, n, SCALAR_WORDS);
    k[SCALAR_WORDS - 1] &= ((uint64_t)1 << LADDER_BITS % 64) - 1;
    comb_multiply(&product, k);
    if (made_public(point_has_failed(&product))) // docs/genus2.md says how rare this is.
        return group_multiply(out, n, &base);
    theta_from_point(&image, &product);
    theta_to_ratios(out, &image);
    return 0;
}
