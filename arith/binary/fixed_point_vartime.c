// Müller's variant for a fixed point: the two halves of the expansion share their Frobenius maps and
// additions.
#include "expand_vartime.h"
#include "multiply.h"
#include "pair_table.h" // Entry d0 + DIGIT_VALUES d1 - 1 is [d0]G + [d1]Phi^HALF(G).

enum { HALF = (DIGITS + 1) / 2 };

void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    int8_t digits[2 * HALF] = {0};
    expand_vartime(digits, k);
    *out = identity;
    for (int i = HALF - 1; i >= 0; i--) {
        int index = digits[i] + DIGIT_VALUES * digits[HALF + i];
        if (index) {
            comb_entry term;
            memcpy(&term, pair_table[0][abs(index) - 1], sizeof term);
            comb_add(out, &term, index < 0);
        }
        if (i)
            point_frobenius(out);
    }
}
