// The complete group law, for the inputs on which the fast formulas fail. Nothing here is constant-time.
#ifndef CANTOR_H
#define CANTOR_H

#include "curve.h"

// The Mumford pair (u, v), from the constant terms up. u is monic, and v has a lower degree.
typedef struct {
    int degree;
    fe u[2], v[2];
} divisor;

INLINE divisor divisor_from_affine(const affine *p) {
    return (divisor){2, {p->r, p->q}, {p->t, p->s}};
}

// Returns 0, or -1 if the degree is below 2.
INLINE int divisor_to_affine(affine *out, const divisor *d) {
    *out = (affine){d->u[1], d->u[0], d->v[1], d->v[0]};
    return d->degree == 2 ? 0 : -1;
}

// total += term. They may be the same object.
#define divisor_add_vartime CRYPTO_NAMESPACE(divisor_add_vartime)
void divisor_add_vartime(divisor *total, const divisor *term);

// d = [k]d.
#define divisor_multiply_vartime CRYPTO_NAMESPACE(divisor_multiply_vartime)
void divisor_multiply_vartime(divisor *d, const uint64_t k[SCALAR_WORDS]);

INLINE void divisor_clear_cofactor_vartime(divisor *d) {
    static const uint64_t h[SCALAR_WORDS] = {GROUP_CLEARING};
    divisor_multiply_vartime(d, h);
}

#endif
