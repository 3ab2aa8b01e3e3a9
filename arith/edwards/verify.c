// verify.h for Edwards curves. A and R are multiplied by h first: in the subgroup of odd order that leaves,
// no addition fails and each endomorphism acts as its eigenvalue. So crafted inputs need no path of their
// own.
#include "verify.h"

#include "base_table.h"
#include "decompress.h"
#include "terms.h"

// Four parts are short enough already. The papers' methods do not halve either.
#if DIMENSION == 4 || defined(VERIFIES_WHOLE_SCALAR)
#define HALVES 0
#else
#define HALVES 1
#endif

#if !HALVES
#include "decompose.h"
#elif DIMENSION == 2
#include "halve_gaussian.h"
#else
#include "halve.h"
#endif

enum { TABLES = DIMENSION << HALVES, WIDTH = TABLES > 2 ? 4 : 5, ENTRIES = 1 << (WIDTH - 2) };

static const uint64_t zero[SCALAR_WORDS];

typedef struct {
    addition_plan plan;
    term tables[TABLES][ENTRIES], commitment;
} equation;

static void subtract_multiple(equation *sum, int slot, const point *p, const uint64_t *k, int words,
                              uint64_t negative) {
    make_terms(sum->tables[slot], p, ENTRIES);
    plan_wnaf_vartime(&sum->plan, k, words, !negative, WIDTH, sum->tables[slot], sizeof(term));
}

#if DIMENSION >= 2 || !HALVES
// The parts go to P and its images, whose tables take the slots from `first` on.
static void subtract_parts(equation *sum, int first, const point *p, const sub_scalars *k) {
    point images[DIMENSION] = {*p};
#if DIMENSION >= 2
    first_map(&images[1], p);
#endif
#if DIMENSION == 4
    second_map(&images[2], p);
    second_map(&images[3], &images[1]);
#endif
    for (int j = 0; j < DIMENSION; j++)
        subtract_multiple(sum, first + j, &images[j], k->magnitude[j], PART_WORDS, k->negative[j]);
}
#endif

#if !HALVES
// [s]G - [c]A - R, with c split along the endomorphisms.
static void plan_equation(equation *sum, const point *r, const point *a, const uint64_t *s,
                          const uint64_t *c) {
    sub_scalars parts;
    decompose(&parts, c);
    subtract_parts(sum, 0, a, &parts);
    plan_base_vartime(&sum->plan, s);
    make_terms(&sum->commitment, r, 1);
    plan_add_vartime(&sum->plan, 0, &sum->commitment, sizeof(term), 1);
}
#elif DIMENSION == 2
// [u]([s]G - [c]A - R), where u and u c both split into two parts of a quarter of the length.
static void plan_equation(equation *sum, const point *r, const point *a, const uint64_t *s,
                          const uint64_t *c) {
    uint64_t scaled[SCALAR_WORDS];
    gaussian_fraction fraction = halve_gaussian_vartime(c);
    sub_scalars top = gaussian_parts(fraction.top), bottom = gaussian_parts(fraction.bottom);
    subtract_parts(sum, 0, a, &top);
    subtract_parts(sum, DIMENSION, r, &bottom);
    recombine(scaled, &bottom, s);
    plan_base_vartime(&sum->plan, scaled);
}
#else
// [u]([s]G - [c]A - R), where u and u c are both short.
static void plan_equation(equation *sum, const point *r, const point *a, const uint64_t *s,
                          const uint64_t *c) {
    uint64_t scaled[SCALAR_WORDS];
    fraction parts = halve_vartime(c);
    uint64_t negative = parts.bottom[SCALAR_WORDS - 1] >> 63;
    if (negative)
        negate_words(parts.bottom);
    subtract_multiple(sum, 0, a, parts.top, SCALAR_WORDS, negative);
    subtract_multiple(sum, 1, r, parts.bottom, SCALAR_WORDS, 0);
    scalar_multiply_add(scaled, parts.bottom, s, zero);
    plan_base_vartime(&sum->plan, scaled);
}
#endif

// In the subgroup, only the identity has x = 0.
int group_verify_vartime(const uint8_t r[COMPRESSED_BYTES], const uint8_t a[COMPRESSED_BYTES],
                         const uint64_t s[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS]) {
    static const uint64_t clearing[SCALAR_WORDS] = {GROUP_CLEARING};
    affine decoded[2];
    point commitment, key;
    if (decompress_vartime(decoded, (const uint8_t *[]){r, a}, 2))
        return -1;
    clear_cofactor(&commitment, &decoded[0]);
    clear_cofactor(&key, &decoded[1]);
    if (fe_is_zero(&key.x))
        return -1;

    uint64_t cleared_s[SCALAR_WORDS];
    equation sum;
    fe x;
    scalar_multiply_add(cleared_s, s, clearing, zero);
    plan_start(&sum.plan);
    plan_equation(&sum, &commitment, &key, cleared_s, c);
    sum_terms_vartime(&x, &sum.plan);
    return fe_is_zero(&x) ? 0 : -1;
}
