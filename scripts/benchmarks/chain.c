/* An implementation of known latency: LENGTH dependent one-cycle instructions, scalar or (with VECTOR)
   AVX2. Neither is an instruction that the calibration uses. chain.h sets both macros. */
#include "chain.h"
#include "crypto_scalarmult.h"

#ifdef VECTOR
#define STEP "vpaddq %%ymm1, %%ymm0, %%ymm0"
#else
#define STEP "rolq $7, %%rax"
#endif

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
    long rounds = LENGTH / 100;
    q[0] = (unsigned char)(n[0] * p[0]);
    __asm__ volatile(".p2align 6\n1:\n.rept 100\n" STEP "\n.endr\ndec %0\njnz 1b\nvzeroupper"
                     : "+r"(rounds)
                     :
                     : "rax", "xmm0", "cc");
    return 0;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
    return crypto_scalarmult(q, n, (const unsigned char *)"\3");
}
