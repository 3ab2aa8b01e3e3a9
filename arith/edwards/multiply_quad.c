// Variable-base multiplication on an Edwards curve, by the method of multiply.c, with a point's coordinates
// in four lanes. P - Q = -(-P + Q), so the kernels negate the sum and never an entry.
#include "multiply.h"
#include "quad_kernels.h"
#include "steps.h"

enum { ROUNDS = WINDOWS - 1, DIGIT_BITS = INDEX_BITS + 1, DIGITS_PER_WORD = 64 / DIGIT_BITS };

_Static_assert(INDEX_BITS == 3, "the kernels look up one of 8 entries");

static void negate_if(complex_quad *p, uint64_t flag) {
    lane_bits negate = same_bits(flag << 63);
    quad_negate(p, p, &negate);
}

static void to_lanes(complex_quad *out, const point *p, uint64_t negate) {
    fe t;
    fe_mul(&t, &p->e, &p->h);
    lane_set(out, 0, &p->x);
    lane_set(out, 1, &p->y);
    lane_set(out, 2, &p->z);
    lane_set(out, 3, &t);
    negate_if(out, negate);
}

static void from_lanes(point *out, const complex_quad *p) {
    fe z;
    lane_get(&out->e, p, 0);
    lane_get(&out->h, p, 1);
    lane_get(&z, p, 2);
    fe_mul(&out->x, &out->e, &z);
    fe_mul(&out->y, &out->h, &z);
    fe_sqr(&out->z, &z);
}

// sums[index] = step 0 plus the further steps that the bits of index select, each signed as its sub-scalar.
static void make_sums(complex_quad sums[ENTRIES], const point *base, const uint64_t *negative) {
    point points[STEPS];
    complex_quad steps[STEPS];
    make_steps(points, base);
    for (int step = 0; step < STEPS; step++)
        to_lanes(&steps[step], &points[step], negative[step / WINDOW_BITS]);
    sums[0] = steps[0];
    for (int step = 1, filled = 1; step < STEPS; step++, filled *= 2) {
        quad_entry addend;
        quad_entry_from_point(&addend, &steps[step]);
        for (int i = 0; i < filled; i++)
            quad_add(&sums[filled + i], &sums[i], &addend);
    }
}

void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base) {
    complex_quad sums[ENTRIES], total;
    quad_entry table[ENTRIES];
    sub_scalars parts;
    column columns[WINDOWS];
    decompose(&parts, k);
    recode(columns, &parts);
    make_sums(sums, base, parts.negative);
    for (int i = 0; i < ENTRIES; i++)
        quad_entry_from_point(&table[i], &sums[i]);

    // The total is kept times the sign of the last column, and a digit's top bit says whether that changes.
    lane_bits digits = same_bits((uint64_t)columns[ROUNDS].index << (64 - INDEX_BITS));
    quad_start(&total, sums, &digits);
    for (int left = ROUNDS; left > 0; left -= DIGITS_PER_WORD) {
        const int turns = left < DIGITS_PER_WORD ? left : DIGITS_PER_WORD;
        uint64_t word = 0;
        for (const column *next = columns + left - turns; next < columns + left; next++) {
            uint64_t digit = (uint64_t)(next[0].negative ^ next[1].negative) << INDEX_BITS | next->index;
            word = word >> DIGIT_BITS | digit << (64 - DIGIT_BITS);
        }
        digits = same_bits(word);
        quad_rounds(&total, table, &digits, turns);
    }
    negate_if(&total, columns[0].negative);
    from_lanes(out, &total);
}
