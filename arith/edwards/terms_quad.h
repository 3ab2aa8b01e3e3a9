// The table entries of verify.c and their sum, with a point's coordinates in four lanes.
#ifndef TERMS_H
#define TERMS_H

#include "formats.h"
#include "quad_gather.h"
#include "verify_kernels.h"
#include "wnaf.h"

#if FE_DEGREE == 2
#include "quad_kernels.h" // The addition is that of multiply.c.
#endif

typedef quad_entry term;

// P - Q = -(-P + Q), so the sum is negated and never an entry. It is kept with the sign of its last term.
typedef struct {
    fe_quad lanes;
    uint64_t negative;
} signed_sum;

static const fe fe_zero, fe_one = {{1}};

// P, [3]P, [5]P and so on, for P of odd order.
INLINE void make_terms(term *out, const point *p, int count) {
    fe x, y, z, t;
    fe_quad multiple, twice;
    term step;
    fe_mul(&t, &p->e, &p->h);
    fe_canonical(&x, &p->x), fe_canonical(&y, &p->y), fe_canonical(&z, &p->z), fe_canonical(&t, &t);
    lanes_gather(&multiple, &x, &y, &z, &t);
    quad_entry_from_point(&out[0], &multiple);
    if (count > 1) {
        quad_double(&twice, &multiple);
        quad_entry_from_point(&step, &twice);
    }
    for (int i = 1; i < count; i++) {
        quad_add(&multiple, &multiple, &step);
        quad_entry_from_point(&out[i], &multiple);
    }
}

// The fixed tables hold plain words, in a third of the room.
INLINE const term *unpack(term *out, const comb_entry *packed) {
    lanes_gather(&out->factors, &packed->u, &packed->v, &fe_one, &packed->t);
#if !CURVE_IS_SPLIT
    fe sum;
    fe_add(&sum, &packed->u, &packed->v);
    fe_canonical(&sum, &sum);
    quad_gather(&out->x_plus_y, sum.word, sum.word + FP_WORDS, sum.word + FP_WORDS, sum.word);
#endif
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
    lane_bits flip = same_bits((sum->negative ^ step->negate) << 63);
    quad_negate(&sum->lanes, &sum->lanes, &flip);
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
