// jacobian_multiply in constant time: to the Kummer surface, up the ladder, and back (Chung, Costello,
// Smith).
//
// The ladder has no exceptions once the point's four coordinates are not zero. They are made so by adding a
// point T of order 2, which the even h removes again.
#include "curve.h"
#include "ladder.h"
#include "public.h"

INLINE uint64_t has_zero_coordinate(const theta *p) {
    return fe_is_zero(&p->x) | fe_is_zero(&p->y) | fe_is_zero(&p->z) | fe_is_zero(&p->t);
}

int jacobian_multiply(point *out, const uint64_t k[SCALAR_WORDS], const affine *p) {
    if (made_public(fe_is_zero(&p->s) & fe_is_zero(&p->t)))
        return -1; // The order is 2.

    // Any other point lies on one of the 16 tropes at most, so p and p + T do not both have a zero.
    theta base, weights, product, successor;
    theta_from_affine(&base, p);
    uint64_t is_shifted = made_public(has_zero_coordinate(&base));
    if (is_shifted)
        theta_shift(&base, &base);
    ladder_weights(&weights, &base);

    static const uint64_t h = GROUP_CLEARING;
    uint64_t reduced[SCALAR_WORDS], cleared[SCALAR_WORDS];
    scalar_reduce(reduced, k, SCALAR_WORDS);
    words_mul(cleared, SCALAR_WORDS, &h, 1, reduced, SCALAR_WORDS);
    ladder(&product, &successor, cleared, &weights);

    if (is_shifted)
        theta_shift(&successor, &successor);
    point_recover(out, p, &product, &successor);
    return made_public(fe_is_zero(&out->z)) ? -1 : 0;
}
