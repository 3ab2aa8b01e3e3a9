// The tables and the loop of wnaf.h, with a point's coordinates in four lanes.
#ifndef WNAF_LANES_H
#define WNAF_LANES_H

#include "signed_lanes.h"
#include "wnaf.h"

typedef fe_quad term;

// The sum times the sign of its last term.
typedef struct {
    fe_quad lanes;
    uint64_t negative;
} signed_sum;

// P, [3]P, [5]P and so on, for P of odd order.
INLINE void make_terms(term *out, const point *p, int count) {
    fe_quad multiple, twice;
    term step;
    point_to_lanes(&multiple, p);
    quad_entry(&out[0], &multiple);
    if (count > 1) {
        quad_double(&twice, &multiple);
        quad_entry(&step, &twice);
    }
    for (int i = 1; i < count; i++) {
        quad_add(&multiple, &multiple, &step);
        quad_entry(&out[i], &multiple);
    }
}

static inline void double_sum(void *total) {
    signed_sum *sum = total;
    quad_double(&sum->lanes, &sum->lanes);
}

static inline void add_to_sum(void *total, const planned_addition *step, int is_first) {
    signed_sum *sum = total;
    term unpacked;
    const term *addend = step->entry;
    if (step->type == COMB_ENTRY) { // The fixed tables hold plain words, in half the room or less.
        comb_entry_to_lanes(&unpacked, step->entry);
        addend = &unpacked;
    }
    (void)is_first;
    if (sum->negative != step->negate)
        lanes_negate_if(&sum->lanes, 1);
    quad_add(&sum->lanes, &sum->lanes, addend);
    sum->negative = step->negate;
}

INLINE void interleave_lanes_vartime(signed_sum *out, const addition_plan *plan) {
    identity_to_lanes(&out->lanes);
    out->negative = 0;
    follow_plan_vartime(out, plan, double_sum, add_to_sum);
}

#endif
