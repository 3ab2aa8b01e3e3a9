// Variable-base multiplication by the method of multiply.c, with a point's coordinates in four lanes.
#include "multiply.h"

#include "signed_lanes.h"
#include "steps.h"

enum { DIGIT_BITS = 4, DIGITS_PER_WORD = 64 / DIGIT_BITS, ROUNDS = WINDOWS - 1 };

_Static_assert(INDEX_BITS + 1 == DIGIT_BITS, "a digit is a sign and an index");
_Static_assert(ROUNDS > 3 * DIGITS_PER_WORD && ROUNDS <= 4 * DIGITS_PER_WORD, "the digits take four words");

// Adds the low `width` bits of each window to the digit of that window, at `shift`.
INLINE void spread_windows(four_words *digits, const uint64_t a[PART_WORDS], int width, int shift) {
    enum { CHUNK = DIGITS_PER_WORD * WINDOW_BITS };
    four_words bits;
    UNROLLED for (int i = 0; i < 4; i++) bits[i] =
        a[i * CHUNK / 64] >> i * CHUNK % 64 & UINT64_MAX >> (64 - CHUNK);
    UNROLLED for (int group = DIGITS_PER_WORD / 2; group > 0; group /= 2) {
        const uint64_t starts = UINT64_MAX / (((uint64_t)1 << group * DIGIT_BITS) - 1);
        const int kept = group > 1 ? group * WINDOW_BITS : width;
        bits = (bits | bits << group * (DIGIT_BITS - WINDOW_BITS)) & ((starts << kept) - starts);
    }
    *digits |= bits << shift;
}

// A digit is whether the sign differs from that of the window above, and then the index into the table.
// The top window is positive, and has only its index. Returns whether the lowest window is negative.
INLINE uint64_t make_digits(four_words *digits, uint64_t *top_index, const sub_scalars *k) {
    uint64_t parts[DIMENSION][PART_WORDS], negative[PART_WORDS], changes[PART_WORDS];
    recode_words(parts, negative, k);
    words_shift_right(changes, negative, WINDOW_BITS, PART_WORDS);
    UNROLLED for (int i = 0; i < PART_WORDS; i++) changes[i] ^= negative[i];
    *digits = (four_words){0};
    spread_windows(digits, changes, 1, INDEX_BITS);
    spread_windows(digits, parts[0], WINDOW_BITS - 1, 0);
    UNROLLED for (int j = 1; j < DIMENSION; j++)
        spread_windows(digits, parts[j], WINDOW_BITS, WINDOW_BITS * j - 1);
    *top_index = window_index(parts, WINDOWS - 1);
    return negative[0] & 1;
}

// sums[index] = step 0 plus the further steps that the bits of index select, each signed as its sub-scalar.
static void make_sums(fe_quad sums[ENTRIES], const point *base, const uint64_t *negative) {
    point points[STEPS];
    fe_quad steps[STEPS];
    make_steps(points, base);
    for (int step = 0; step < STEPS; step++) {
        if (step % WINDOW_BITS) // NOLINT(bugprone-branch-clone): some groups have one function for both.
            point_to_lanes(&steps[step], &points[step]);
        else
            image_of_base_to_lanes(&steps[step], &points[step]);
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
    fe_quad sums[ENTRIES], table[ENTRIES], total;
    sub_scalars parts;
    four_words digits;
    decompose(&parts, k);
    uint64_t top_index, ends_negative = make_digits(&digits, &top_index, &parts);
    make_sums(sums, base, parts.negative);
    for (int i = 0; i < ENTRIES; i++)
        quad_entry(&table[i], &sums[i]);

    lane_bits bits = same_bits(top_index << (64 - INDEX_BITS));
    quad_start(&total, sums, &bits);
    UNROLLED for (int i = 3; i >= 0; i--) {
        const int unused = i == 3 ? 4 * DIGITS_PER_WORD - ROUNDS : 0;
        bits = same_bits(digits[i] << unused * DIGIT_BITS);
        quad_rounds(&total, table, &bits, DIGITS_PER_WORD - unused);
    }
    lanes_negate_if(&total, ends_negative);
    point_from_lanes(out, &total);
}
