// Variable-base multiplication on an Edwards curve, by the method of multiply.c, with a point's coordinates
// in four lanes.
#include "lanes.h"
#include "multiply.h"
#include "steps.h"

enum { DIGIT_BITS = 4, DIGITS_PER_WORD = 64 / DIGIT_BITS };

_Static_assert(INDEX_BITS + 1 == DIGIT_BITS && WINDOWS == 4 * DIGITS_PER_WORD, "the digits fill four words");

// Adds the low `width` bits of each window to the digit of that window, at `shift`.
INLINE void spread_windows(four_words *digits, const uint64_t a[PART_WORDS], int width, int shift) {
    enum { CHUNK = DIGITS_PER_WORD * WINDOW_BITS };
    four_words bits;
    UNROLLED for (int i = 0; i < 4; i++) bits[i] = words_bits(a, PART_WORDS, i * CHUNK, CHUNK);
    UNROLLED for (int group = DIGITS_PER_WORD / 2; group > 0; group /= 2) {
        const uint64_t starts = UINT64_MAX / (((uint64_t)1 << group * DIGIT_BITS) - 1);
        const int kept = group > 1 ? group * WINDOW_BITS : width;
        bits = (bits | bits << group * (DIGIT_BITS - WINDOW_BITS)) & ((starts << kept) - starts);
    }
    *digits |= bits << shift;
}

// A digit is whether the sign differs from that of the window above, and then the index into the table.
// Returns whether the lowest window is negative.
INLINE uint64_t make_digits(four_words *digits, const sub_scalars *k) {
    uint64_t parts[DIMENSION][PART_WORDS], negative[PART_WORDS], changes[PART_WORDS];
    recode_words(parts, negative, k);
    words_shift_right(changes, negative, WINDOW_BITS, PART_WORDS);
    UNROLLED for (int i = 0; i < PART_WORDS; i++) changes[i] ^= negative[i];
    *digits = (four_words){0};
    spread_windows(digits, changes, 1, INDEX_BITS);
    spread_windows(digits, parts[0], WINDOW_BITS - 1, 0);
    UNROLLED for (int j = 1; j < DIMENSION; j++)
        spread_windows(digits, parts[j], WINDOW_BITS, WINDOW_BITS * j - 1);
    return negative[0] & 1;
}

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
    four_words digits;
    decompose(&parts, k);
    uint64_t ends_negative = make_digits(&digits, &parts);
    make_sums(sums, base, parts.negative);
    for (int i = 0; i < ENTRIES; i++)
        quad_entry(&table[i], &sums[i]);

    lane_bits bits = same_bits(digits[3] << 1); // The top window is positive.
    quad_start(&total, sums, &bits);
    UNROLLED for (int i = 3; i >= 0; i--) {
        const int done = i == 3;
        bits = same_bits(digits[i] << done * DIGIT_BITS);
        quad_rounds(&total, table, &bits, DIGITS_PER_WORD - done);
    }
    lanes_negate_if(&total, ends_negative);
    point_from_lanes(out, &total);
}
