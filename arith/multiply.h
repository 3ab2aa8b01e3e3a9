// The two constant-time scalar multiplications, for any group. Both take any k below 2^256. A product is fit
// to be made affine, but not to be added to: four-lane Edwards code sets only its x, y and z.
//
// They need from curve.h, beside the types `point` and `entry`:
//   point_double(p), point_add(p, entry, negate), point_start(p, entry, negate)
//   optionally point_window(p, entry, negate): WINDOW_BITS doublings and the addition, as one kernel
//   first_map(out, p) from 2 dimensions and second_map(out, p) from 4; the maps are 1, first, second, both
//   curve_make_steps, curve_make_table and curve_leave_frame: points to entries and back. A group may move to
//   an isomorphic curve for this, which it records in a `frame`.
//   for the comb: the type `comb_entry`, comb_add and comb_start
#ifndef MULTIPLY_H
#define MULTIPLY_H

#include "curve.h"
#include "scalar.h"

// [k]base, for a base in the subgroup of order r, with z = 1 on y^2 = x^3 + b. From multiply.c.
#define multiply CRYPTO_NAMESPACE(multiply)
void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base);

// [k]G. From comb.c.
#define comb_multiply CRYPTO_NAMESPACE(comb_multiply)
void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]);

#endif
