// Variable-base multiplication on an Edwards curve, by the method of multiply.c, with a point's coordinates
// in four lanes.
#include "lanes.h"
#include "multiply.h"
#include "steps.h"

enum { ROUNDS = WINDOWS - 1, DIGIT_BITS = INDEX_BITS + 1, DIGITS_PER_WORD = 64 / DIGIT_BITS };

_Static_assert(INDEX_BITS == 3, "the kernels look up one of 8 entries");

// sums[index] = step 0 plus the further steps that the bits of index select, each signed as its sub-scalar.
static void make_sums(complex_quad sums[ENTRIES], const point *base, const uint64_t *negative) {
    point points[STEPS];
    complex_quad steps[STEPS];
    make_steps(points, base);
    for (int step = 0; step < STEPS; step++) {
        point_to_lanes(&steps[step], &points[step]);
        lanes_negate_if(&steps[step], negative[step / WINDOW_BITS]);
    }
    sums[0] = steps[0];
    for (int step = 1, filled = 1; step < STEPS; step++, filled *= 2) {
        quad_entry(&steps[step], &steps[step]);
        for (int i = 0; i < filled; i++)
            quad_add(&sums[filled + i], &sums[i], &steps[step]);
    }
}

void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base) {
    complex_quad sums[ENTRIES], table[ENTRIES], total;
    sub_scalars parts;
    column columns[WINDOWS];
    decompose(&parts, k);
    recode(columns, &parts);
    make_sums(sums, base, parts.negative);
    for (int i = 0; i < ENTRIES; i++)
        quad_entry(&table[i], &sums[i]);

    // A digit is whether the sign changes, and then the index.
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
    lanes_negate_if(&total, columns[0].negative);
    point_from_lanes(out, &total);
}
