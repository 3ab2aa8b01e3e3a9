// Variable-base multiplication by a Frobenius expansion, in constant time, for any base of odd order.
//
// The digits are cut into ROWS rows, each with a table of its own, so that they share the Frobenius maps.
#include "expand.h"
#include "lookup.h"
#include "multiply.h"

enum { COLUMNS = (DIGITS + ROWS - 1) / ROWS, ENTRIES = LARGEST_DIGIT + 1 };

// table[d] = [d]base
static void make_table(entry table[ENTRIES], const point *base) {
    point multiples[2] = {*base, *base};
    entry_from_point(&table[0], &identity);
    entry_from_point(&table[1], base);
    point_add(&multiples[0], &table[1], 0);
    entry_from_point(&table[2], &multiples[0]);
    for (int d = 3; d < ENTRIES; d++) { // Two independent chains, for the odd and the even multiples.
        point_add(&multiples[d % 2], &table[2], 0);
        entry_from_point(&table[d], &multiples[d % 2]);
    }
}

// Phi^COLUMNS
static void move_to_next_row(point *p) {
    fe_square_times(&p->x, &p->x, COLUMNS * RADIX_BITS);
    fe_square_times(&p->z, &p->z, COLUMNS * RADIX_BITS);
    fe_square_times(&p->w, &p->w, COLUMNS * RADIX_BITS);
    fe_mul(&p->t, &p->x, &p->z);
}

void multiply(point *out, const uint64_t k[SCALAR_WORDS], const point *base) {
    _Alignas(64) entry tables[ROWS][ENTRIES], chosen[ROWS];
    int8_t digits[ROWS * COLUMNS] = {0};
    uint64_t negative[ROWS];
    point row_base = *base;
    expand(digits, k);
    for (int row = 0; row < ROWS; row++) {
        if (row)
            move_to_next_row(&row_base);
        make_table(tables[row], &row_base);
    }

    *out = identity;
    for (int column = COLUMNS - 1; column >= 0; column--) {
        UNROLLED for (int row = 0; row < ROWS; row++) {
            uint64_t digit = (uint64_t)(int64_t)digits[row * COLUMNS + column];
            negative[row] = digit >> 63;
            uint64_t size = (digit ^ -negative[row]) + negative[row];
            lookup(&chosen[row], tables[row], sizeof(entry), ENTRIES, size);
        }
#ifdef point_window
        point_window(out, &chosen[0], &chosen[1], negative[0], negative[1]);
#else
        point_frobenius(out);
        UNROLLED for (int row = 0; row < ROWS; row++) point_add(out, &chosen[row], negative[row]);
#endif
    }
}
