// One division step of invert.c, with conditional moves. zeta = -delta - 1/2 is negative exactly if delta >
// 0.
#ifndef DIVSTEP_H
#define DIVSTEP_H

#include "word.h"

INLINE void divstep(int64_t *zeta, int64_t *f, int64_t *g) {
    int64_t next = *g + *f, difference = *g - *f, complement = ~*zeta;
    uint64_t odd_bit = (uint64_t)*g << 63;
    __asm__("test $1,%[g]\n\tcmovz %[g],%[next]\n\t"
            "test %[odd_bit],%[zeta]\n\t"
            "cmovs %[difference],%[next]\n\tcmovs %[g],%[f]\n\tcmovs %[complement],%[zeta]"
            : [next] "+&r"(next), [f] "+&r"(*f), [zeta] "+&r"(*zeta)
            : [g] "r"(*g), [difference] "r"(difference), [complement] "r"(complement), [odd_bit] "r"(odd_bit)
            : "cc");
    *g = next >> 1;
    *zeta -= 1;
}

#endif
