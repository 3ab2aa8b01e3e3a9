// Variable-time multi-scalar multiplication by interleaving, for any group. Only for public scalars.
//
// A plan lists, for each bit position, the table entries that are added there. Any number of scalars go into
// one plan, each with its own table and width; then one chain of doublings serves them all. Of the interface
// in multiply.h this needs point_double, point_add, point_start, comb_add and comb_start. It never needs the
// identity, and the caller detects a failure of incomplete formulas afterwards.
#ifndef WNAF_H
#define WNAF_H

#include <string.h>

#include "curve.h"

// Scalars have at most 256 bits. One of b bits and width w takes at most b/w + 1 additions.
enum { PLAN_POSITIONS = 257, PLAN_ADDITIONS = 320 };

// A type of entry is known by its size, so types of one size must be the same.
typedef uint32_t entry_type;
enum { ENTRY = sizeof(entry), COMB_ENTRY = sizeof(comb_entry) };

typedef struct {
    const void *entry;
    entry_type type;
    uint16_t negate, next;
} planned_addition;

// A linked list for each position below `length`. Index 0 ends a list.
typedef struct {
    int length, count;
    uint16_t first[PLAN_POSITIONS];
    planned_addition additions[1 + PLAN_ADDITIONS];
} addition_plan;

INLINE void plan_start(addition_plan *plan) {
    plan->length = plan->count = 0;
    memset(plan->first, 0, sizeof plan->first);
}

// Adds or subtracts [2^position] of the entry, which must outlive the plan. Any recoding can call this.
INLINE void plan_add_vartime(addition_plan *plan, int position, const void *term, entry_type type,
                             uint64_t negate) {
    plan->additions[++plan->count] = (planned_addition){term, type, (uint16_t)negate, plan->first[position]};
    plan->first[position] = (uint16_t)plan->count;
    plan->length = position < plan->length ? plan->length : position + 1;
}

// Adds or subtracts [k]P, in non-adjacent form of a width from 2 to 16, with fewer than `span` doublings.
// Table j holds the first 2^(width - 2) odd multiples of [2^(j span)]P, for each j span up to k's bit length.
INLINE void plan_folded_wnaf_vartime(addition_plan *plan, const uint64_t *k, int words, uint64_t negate,
                                     int width, const void *tables, entry_type type, int span) {
    enum { STRIDE = 32 };
    const uint64_t entries = (uint64_t)1 << (width - 2);
    uint64_t carry = 0;
    for (int position = 0; position < 64 * words || carry;) {
        uint64_t rest = words_bits(k, words, position, STRIDE + width) + carry;
        int zeros = __builtin_ctzll(rest | (uint64_t)1 << STRIDE);
        position += zeros;
        if (zeros == STRIDE)
            continue;
        uint64_t digit = (rest >> zeros) % ((uint64_t)1 << width);
        carry = digit >> (width - 1);
        uint64_t index = ((uint64_t)(position / span) * entries) + ((digit ^ -carry) >> 1) % entries;
        plan_add_vartime(plan, position % span, (const char *)tables + index * type, type, carry ^ negate);
        position += width;
    }
}

// The same with one table: P, [3]P, [5]P and so on.
INLINE void plan_wnaf_vartime(addition_plan *plan, const uint64_t *k, int words, uint64_t negate, int width,
                              const void *table, entry_type type) {
    plan_folded_wnaf_vartime(plan, k, words, negate, width, table, type, PLAN_POSITIONS);
}

// The loop, for any form of the sum. Returns 0, and leaves `sum` alone, if nothing was planned.
INLINE int follow_plan_vartime(void *sum, const addition_plan *plan, void (*twice)(void *sum),
                               void (*add)(void *sum, const planned_addition *step, int is_first)) {
    int started = 0;
    for (int position = plan->length - 1; position >= 0; position--) {
        if (started)
            twice(sum);
        for (int i = plan->first[position]; i; i = plan->additions[i].next, started = 1)
            add(sum, &plan->additions[i], !started);
    }
    return started;
}

static inline void planned_double(void *sum) {
    point_double(sum);
}

static inline void planned_add(void *sum, const planned_addition *step, int is_first) {
    if (step->type == ENTRY) // NOLINT(bugprone-branch-clone): some groups have one type for both.
        (is_first ? point_start : point_add)(sum, step->entry, step->negate);
    else
        (is_first ? comb_start : comb_add)(sum, step->entry, step->negate);
}

// The same on a `point`.
INLINE int interleave_vartime(point *out, const addition_plan *plan) {
    return follow_plan_vartime(out, plan, planned_double, planned_add);
}

#endif
