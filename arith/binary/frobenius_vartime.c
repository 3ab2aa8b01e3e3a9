// Müller's Frobenius method, with one addition for every BLOCK digits: 1, or 2 for his block variant.
#include "block.h"
#include "expand_vartime.h"
#include "multiply.h"

enum { LARGEST_INDEX = BLOCK == 1 ? LARGEST_DIGIT : LARGEST_PAIR };

// table[d0 + DIGIT_VALUES d1] = [d0]base + [d1]Phi(base), for each positive index.
static void make_table(entry table[LARGEST_INDEX + 1], const point *base) {
    point multiples[LARGEST_DIGIT + 1];
    for (int d = 1; d <= LARGEST_DIGIT; d++) {
        multiples[d] = d == 1 ? *base : multiples[d - 1];
        if (d > 1)
            point_add(&multiples[d], &table[1], 0);
        entry_from_point(&table[d], &multiples[d]);
    }
    for (int d1 = 1; BLOCK == 2 && d1 <= LARGEST_DIGIT; d1++) {
        point_frobenius(&multiples[d1]);
        for (int d0 = -LARGEST_DIGIT; d0 <= LARGEST_DIGIT; d0++) {
            point sum = multiples[d1];
            if (d0)
                point_add(&sum, &table[abs(d0)], d0 < 0);
            entry_from_point(&table[d0 + DIGIT_VALUES * d1], &sum);
        }
    }
}

void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base) {
    entry table[LARGEST_INDEX + 1];
    int8_t digits[DIGITS + 1] = {0};
    int length = expand_vartime(digits, k);
    make_table(table, base);
    *out = identity;
    for (int i = (length - 1) / BLOCK * BLOCK; i >= 0; i -= BLOCK) {
        int index = digits[i] + (BLOCK == 2 ? DIGIT_VALUES * digits[i + 1] : 0);
        if (index)
            point_add(out, &table[abs(index)], index < 0);
        for (int j = 0; i && j < BLOCK; j++)
            point_frobenius(out);
    }
}
