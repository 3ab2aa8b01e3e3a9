// Variable-base multiplication: one addition from a joint table for every WINDOW_BITS doublings.
#include "multiply.h"

#include "lookup.h"
#include "steps.h"

// table[index] = step 0 plus the further steps that the bits of index select, each signed as its sub-scalar.
static void make_table(entry table[ENTRIES], frame *isomorphism, const point *base,
                       const uint64_t *negative) {
    point points[STEPS], sums[ENTRIES];
    entry steps[STEPS];
    make_steps(points, base);
    curve_make_steps(steps, points, STEPS, isomorphism);
    point_start(&sums[0], &steps[0], negative[0]);
    for (int step = 1, filled = 1; step < STEPS; step++, filled *= 2) {
        for (int i = 0; i < filled; i++) {
            sums[filled + i] = sums[i];
            point_add(&sums[filled + i], &steps[step], negative[step / WINDOW_BITS]);
        }
    }
    curve_make_table(table, sums, ENTRIES, isomorphism);
}

void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base) {
    _Alignas(64) entry table[ENTRIES], chosen;
    sub_scalars parts;
    column columns[WINDOWS];
    frame isomorphism;
    decompose(&parts, k);
    recode(columns, &parts);
    make_table(table, &isomorphism, base, parts.negative);

    for (int i = WINDOWS - 1; i >= 0; i--) {
        lookup(&chosen, table, sizeof chosen, ENTRIES, columns[i].index);
        if (i == WINDOWS - 1) {
            point_start(out, &chosen, columns[i].negative);
            continue;
        }
#ifdef point_window
        point_window(out, &chosen, columns[i].negative);
#else
        UNROLLED for (int e = 0; e < WINDOW_BITS; e++) point_double(out);
        point_add(out, &chosen, columns[i].negative);
#endif
    }
    curve_leave_frame(out, &isomorphism);
}
