// One division step of invert.c, with conditional moves. zeta = -delta - 1/2 is negative exactly if delta >
// 0.
#ifndef DIVSTEP_H
#define DIVSTEP_H

#include "word.h"

// Left to itself, gcc widens both factors and spends three multiplications.
INLINE signed_double_word signed_product(int64_t a, int64_t b) {
    signed_double_word product;
    __asm__("imulq %[b]" : "=A"(product) : "a"(a), [b] "rm"(b) : "cc");
    return product;
}

// The order of the instructions is the best of a search on Zen 3: 4 cycles a step, where others take 5 to 6.
INLINE void divstep(int64_t *zeta, int64_t *f, int64_t *g) {
    int64_t sum, difference, swapped_zeta, positive;
    __asm__("mov %[g],%[difference]\n\t"
            "mov $-2,%[swapped_zeta]\n\t"
            "mov %[zeta],%[positive]\n\t"
            "lea (%[g],%[f]),%[sum]\n\t"
            "shr $63,%[positive]\n\t"
            "sub %[f],%[difference]\n\t"
            "sub %[zeta],%[swapped_zeta]\n\t"
            "lea -1(%[zeta]),%[zeta]\n\t"
            "test %[positive],%[g]\n\t"
            "cmovnz %[swapped_zeta],%[zeta]\n\t"
            "cmovnz %[difference],%[sum]\n\t"
            "cmovnz %[g],%[f]\n\t"
            "test $1,%[g]\n\t"
            "cmovnz %[sum],%[g]\n\t"
            "sar %[g]"
            : [f] "+&r"(*f), [g] "+&r"(*g), [zeta] "+&r"(*zeta), [sum] "=&r"(sum),
              [difference] "=&r"(difference), [swapped_zeta] "=&r"(swapped_zeta), [positive] "=&r"(positive)
            :
            : "cc");
}

#endif
