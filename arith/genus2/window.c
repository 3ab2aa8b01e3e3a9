// A signed sliding window on each part of the scalar. One inversion makes all the tables affine.
#include "window.h"

#include "decompose.h"
#include "odd.h"

static int make_table(affine out[WINDOW_ENTRIES], const point *p) {
    point multiples[WINDOW_ENTRIES];
    fe scales[WINDOW_ENTRIES], products[WINDOW_ENTRIES + 1] = {{{1}}};
    odd_multiples(multiples, p, WINDOW_ENTRIES);
    for (int i = 0; i < WINDOW_ENTRIES; i++) {
        point_denominator(&scales[i], &multiples[i]);
        fe_mul(&products[i + 1], &products[i], &scales[i]);
    }
    if (fe_is_zero(&products[WINDOW_ENTRIES]))
        return -1;

    fe shared_inverse, inverse;
    fe_invert(&shared_inverse, &products[WINDOW_ENTRIES]);
    for (int i = WINDOW_ENTRIES - 1; i >= 0; i--) {
        fe_mul(&inverse, &shared_inverse, &products[i]);
        fe_mul(&shared_inverse, &shared_inverse, &scales[i]);
        point_scale_to_affine(&out[i], &multiples[i], &inverse);
    }
    return 0;
}

int plan_window_vartime(addition_plan *plan, window_tables *tables, const uint64_t k[SCALAR_WORDS],
                        const affine *p) {
    point cleared; // The endomorphism is its eigenvalue only on the subgroup.
    point_start(&cleared, p, 0);
    point_clear_cofactor(&cleared);
    if (make_table(tables->multiple[0], &cleared))
        return -1;
    sub_scalars parts;
    decompose(&parts, k);
    for (int j = 0; j < DIMENSION; j++) {
#if DIMENSION > 1
        for (int i = 0; j > 0 && i < WINDOW_ENTRIES; i++)
            affine_rotate(&tables->multiple[j][i], &tables->multiple[j - 1][i]);
#endif
        plan_wnaf_vartime(plan, parts.magnitude[j], PART_WORDS, parts.negative[j], WINDOW_BITS,
                          tables->multiple[j], ENTRY);
    }
    return 0;
}
