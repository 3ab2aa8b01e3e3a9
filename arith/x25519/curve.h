// X25519 (RFC 7748). An element is the u of a point on the curve or on its twist; the identity is written as
// 0.
#ifndef CURVE_H
#define CURVE_H

#include "kernels.h"

typedef fe element;

// x/z is the u of [k]P, for a clamped k. z is 0 for the identity.
#define ladder CRYPTO_NAMESPACE(ladder)
void ladder(fe *x, fe *z, const uint64_t k[4], const fe *u);

#endif
