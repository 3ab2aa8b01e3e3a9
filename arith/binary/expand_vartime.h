// The expansion as Müller's methods use it: no longer than it has to be.
#ifndef EXPAND_VARTIME_H
#define EXPAND_VARTIME_H

#include <stdlib.h>

#include "expand.h"

// Two digits make the index d0 + DIGIT_VALUES d1, whose sign is that of the table's entry.
enum { DIGIT_VALUES = RADIX + 1, LARGEST_PAIR = LARGEST_DIGIT * (1 + DIGIT_VALUES) };

INLINE int is_digit_vartime(const uint64_t s[PART_WORDS]) {
    static const uint64_t bias[PART_WORDS] = {LARGEST_DIGIT};
    uint64_t biased[PART_WORDS];
    words_add(biased, s, bias, PART_WORDS);
    return biased[0] <= RADIX && words_are_zero(biased + 1, PART_WORDS - 1);
}

// Returns the count of digits, at most DIGITS. The loop stops when both parts are digits: one that went on
// until they were 0 could cycle, as at -2 + Phi for RADIX 4 and TRACE 3.
INLINE int expand_vartime(int8_t digits[DIGITS], const uint64_t k[SCALAR_WORDS]) {
    remainder_pair rest;
    int length = 0;
    expansion_start(&rest, k);
    while (!is_digit_vartime(rest.s[0]) || !is_digit_vartime(rest.s[1]))
        digits[length++] = (int8_t)expansion_step(&rest);
    digits[length] = (int8_t)rest.s[0][0];
    digits[length + 1] = (int8_t)rest.s[1][0];
    return length + 1 + (rest.s[1][0] != 0);
}

#endif
