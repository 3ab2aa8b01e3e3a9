// The expansion as Müller's methods use it: no longer than it has to be.
#ifndef EXPAND_VARTIME_H
#define EXPAND_VARTIME_H

#include <stdlib.h>

#include "expand.h"

// Two digits make the index d0 + DIGIT_VALUES d1, whose sign is that of the table's entry.
enum { DIGIT_VALUES = RADIX + 1, LARGEST_PAIR = LARGEST_DIGIT * (1 + DIGIT_VALUES) };

INLINE int is_digit_vartime(const int64_t s[LIMBS]) {
    const int64_t limb_mask = ((int64_t)1 << LIMB_BITS) - 1;
    int64_t carry = LARGEST_DIGIT;
    for (int i = 0; i < LIMBS; i++, carry >>= LIMB_BITS) {
        carry += s[i];
        if ((carry & limb_mask) > (i ? 0 : RADIX))
            return 0;
    }
    return !carry;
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
    return length + 1 + (digits[length + 1] != 0);
}

#endif
