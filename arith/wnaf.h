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

typedef enum { ENTRY, COMB_ENTRY } entry_type;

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
    const size_t size = type == ENTRY ? sizeof(entry) : sizeof(comb_entry);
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
        plan_add_vartime(plan, position % span, (const char *)tables + index * size, type, carry ^ negate);
        position += width;
    }
}

// The same with one table: P, [3]P, [5]P and so on.
INLINE void plan_wnaf_vartime(addition_plan *plan, const uint64_t *k, int words, uint64_t negate, int width,
                              const void *table, entry_type type) {
    plan_folded_wnaf_vartime(plan, k, words, negate, width, table, type, PLAN_POSITIONS);
}

// The sum of all that was planned. Returns 0, and leaves `out` alone, if nothing was.
INLINE int interleave_vartime(point *out, const addition_plan *plan) {
    int started = 0;
    for (int position = plan->length - 1; position >= 0; position--) {
        int i = plan->first[position], doubles = started;
#ifdef point_double_add // A group whose two types of entry are one may have a formula for both steps at once.
        if (started && i) {
            point_double_add(out, plan->additions[i].entry, plan->additions[i].negate);
            i = plan->additions[i].next;
            doubles = 0;
        }
#endif
        if (doubles)
            point_double(out);
        for (; i; i = plan->additions[i].next, started = 1) {
            const planned_addition *step = &plan->additions[i];
            if (step->type == ENTRY) // NOLINT(bugprone-branch-clone): some groups have one type for both.
                (started ? point_add : point_start)(out, step->entry, step->negate);
            else
                (started ? comb_add : comb_start)(out, step->entry, step->negate);
        }
    }
    return started;
}

#endif
