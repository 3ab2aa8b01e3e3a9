// multiply.h's variable base on an Edwards curve, in variable time: Solinas's joint sparse form of two
// sub-scalars, in which half of all columns are zero.
#include "decompose.h"
#include "multiply.h"
#include "wnaf.h"

// The next digit of a number whose rest is `own` modulo 8, beside one whose rest is `other`.
static int digit_vartime(uint64_t own, uint64_t other) {
    if (own % 2 == 0)
        return 0;
    int digit = 2 - (int)(own % 4);
    return (own % 8 == 3 || own % 8 == 5) && other % 4 == 2 ? -digit : digit;
}

// With Q the image of P, table[|a + 3b| - 1] is +-(aP + bQ): P, Q - P, Q, Q + P.
static void make_table(entry table[4], const point *base) {
    point image, sum;
    first_map(&image, base);
    entry_from_point(&table[0], base);
    entry_from_point(&table[2], &image);
    for (int negate = 0; negate < 2; negate++) {
        sum = image;
        point_add(&sum, &table[0], negate);
        entry_from_point(&table[3 - 2 * negate], &sum);
    }
}

void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base) {
    sub_scalars parts;
    entry table[4];
    addition_plan plan;
    uint64_t carry[2] = {0, 0};
    decompose(&parts, k);
    make_table(table, base);
    plan_start(&plan);
    for (int position = 0; position <= PART_BITS; position++) {
        uint64_t rest[2];
        int column = 0;
        for (int j = 0; j < 2; j++)
            rest[j] = words_bits(parts.magnitude[j], PART_WORDS, position, 3) + carry[j];
        for (int j = 0; j < 2; j++) {
            int digit = digit_vartime(rest[j], rest[1 - j]);
            carry[j] ^= 2 * (int)carry[j] == 1 + digit;
            column += (parts.negative[j] ? -digit : digit) * (1 + 2 * j);
        }
        if (column)
            plan_add_vartime(&plan, position, &table[__builtin_abs(column) - 1], ENTRY, column < 0);
    }
    interleave_vartime(out, &plan);
}
