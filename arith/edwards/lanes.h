// An Edwards point with its extended coordinates (x, y, z, t) in the four lanes.
//
// P - Q = -(-P + Q), so four-lane code negates a sum and never an entry. It keeps the sum times the sign of
// its last term, and negates it whenever that sign changes.
#ifndef LANES_H
#define LANES_H

#include "curve.h"
#include "curve_quads.h"

INLINE void point_to_lanes(fe_quad *out, const point *p) {
    fe t;
    fe_mul(&t, &p->e, &p->h);
    lanes_gather(out, &p->x, &p->y, &p->z, &t);
}

// Does not read t.
INLINE void point_from_lanes(point *out, const fe_quad *p) {
    fe z;
    lane_get(&out->e, p, 0);
    lane_get(&out->h, p, 1);
    lane_get(&z, p, 2);
    fe_mul(&out->x, &out->e, &z);
    fe_mul(&out->y, &out->h, &z);
    fe_sqr(&out->z, &z);
}

INLINE void lanes_negate_if(fe_quad *p, uint64_t flag) {
    lane_bits negate = same_bits(flag << 63);
    quad_negate(p, p, &negate);
}

#endif
