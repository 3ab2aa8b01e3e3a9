// The papers' variable-time method: each sub-scalar in non-adjacent form of width 5, on one chain of
// doublings. In one dimension that is the signed sliding window.
#ifndef INTERLEAVED_H
#define INTERLEAVED_H

#include "decompose.h"
#include "odd_multiples.h"
#include "wnaf.h"

enum { WIDTH = 5, ENTRIES = 1 << (WIDTH - 2) };

// The sum over j < count of [sub-scalar first + j] map_j(base). If these are all 0, then z = 0 says so.
INLINE void interleave_parts_vartime(point *out, const sub_scalars *parts, int first, int count,
                                     const point *base) {
    entry tables[DIMENSION * ENTRIES];
    addition_plan plan;
    mapped_odd_multiples(tables, base, ENTRIES, count);
    plan_start(&plan);
    for (int j = 0; j < count; j++)
        plan_wnaf_vartime(&plan, parts->magnitude[first + j], PART_WORDS, parts->negative[first + j], WIDTH,
                          tables + (ptrdiff_t)j * ENTRIES, ENTRY);
    if (!interleave_vartime(out, &plan))
        memset(out, 0, sizeof *out);
}

#endif
