// The table entries of verify.c and their sum, with a point's coordinates in four lanes.
#ifndef TERMS_H
#define TERMS_H

#include "lanes.h"
#include "wnaf.h"

typedef fe_quad term;

// The sum times the sign of its last term.
typedef struct {
    fe_quad lanes;
    uint64_t negative;
} signed_sum;

static const fe fe_zero, fe_one = {{1}};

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

// The fixed tables hold plain words, in a third of the room.
INLINE const term *unpack(term *out, const comb_entry *packed) {
    lanes_gather(out, &packed->u, &packed->v, &fe_one, &packed->t);
    return out;
}

static inline void double_sum(void *total) {
    signed_sum *sum = total;
    quad_double(&sum->lanes, &sum->lanes);
}

static inline void add_to_sum(void *total, const planned_addition *step, int is_first) {
    signed_sum *sum = total;
    term unpacked;
    const term *addend = step->type == COMB_ENTRY ? unpack(&unpacked, step->entry) : step->entry;
    if (is_first)
        lanes_gather(&sum->lanes, &fe_zero, &fe_one, &fe_one, &fe_zero);
    lanes_negate_if(&sum->lanes, sum->negative ^ step->negate);
    quad_add(&sum->lanes, &sum->lanes, addend);
    sum->negative = step->negate;
}

// Zero exactly if the sum's x is. The plan is not empty.
INLINE void sum_terms_vartime(fe *x, const addition_plan *plan) {
    signed_sum total = {0};
    follow_plan_vartime(&total, plan, double_sum, add_to_sum);
    lane_get(x, &total.lanes, 0);
}

#endif
