// An Edwards point with its extended coordinates (x, y, z, t) in the four lanes.
#ifndef LANES_H
#define LANES_H

#include "curve.h"
#include "curve_quads.h"

INLINE void point_to_lanes(fe_quad *out, const point *p) {
    fe t;
    fe_mul(&t, &p->e, &p->h);
    lanes_gather(out, &p->x, &p->y, &p->z, &t);
}

#define image_of_base_to_lanes point_to_lanes

// Only x, y and z: enough for a result, but not for another addition.
INLINE void point_from_lanes(point *out, const fe_quad *p) {
    lane_get(&out->x, p, 0);
    lane_get(&out->y, p, 1);
    lane_get(&out->z, p, 2);
}

INLINE void identity_to_lanes(fe_quad *out) {
    static const fe zero, one = {{1}};
    lanes_gather(out, &zero, &one, &one, &zero);
}

INLINE void comb_entry_to_lanes(fe_quad *out, const comb_entry *p) {
    static const fe one = {{1}};
    lanes_gather(out, &p->u, &p->v, &one, &p->t);
}

#endif
