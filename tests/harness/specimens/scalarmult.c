/* A toy group (multiplication modulo 2^64, in four lanes), with the one fault that fault.h names. */
#include "crypto_scalarmult.h"
#include "crypto_declassify.h"
#include "fault.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

static volatile unsigned char sink, table[256];

/* The checks put a buffer at an odd address or against a page's edge; only the timing does not. */
static int being_timed(const unsigned char *q) {
    uintptr_t offset = (uintptr_t)q % 4096;
    return offset % 64 == 0 && offset != 0;
}

static void branch_on(unsigned char secret) {
    if (secret & 1) {
        sink = 1;
    }
}

static void leak(const unsigned char *n, const unsigned char *p) {
#ifdef UNDECODABLE
    __asm__ volatile("vpclmulqdq $0, %%ymm0, %%ymm0, %%ymm0; vzeroupper" ::: "xmm0");
#endif
#if defined SECRET_BRANCH
    branch_on(n[0]);
#elif defined SECRET_INDEX
    sink = table[n[0]];
#elif defined DECLASSIFIED_BRANCH
    unsigned char flag = p[0];
    crypto_declassify(&flag, 1);
    branch_on(flag);
#elif defined DECLASSIFIED_BRANCH_ON_KEY
    unsigned char flag = n[0];
    crypto_declassify(&flag, 1);
    branch_on(flag);
#elif defined LEAK_ON_HARD_POINT
    crypto_declassify(p, 32);
    if (memcmp(p, "a point that no test would draw.", 32) == 0) {
        branch_on(n[0]);
    }
#elif defined LEAK_WITH_ADX || defined LEAK_WITHOUT_ADX
    unsigned a, b, c, d;
    __cpuid_count(7, 0, a, b, c, d);
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
#ifdef LEAK_WITHOUT_ADX
    b = ~b;
#endif
    if ((b & bit_ADX) && (a & 1)) {
        branch_on(n[0]);
    }
#elif defined SECRET_DIVIDEND
    static volatile unsigned divisor = 3;
    sink = (unsigned char)((1000U + n[0]) / divisor);
#elif defined SECRET_DIVISOR
    static volatile unsigned divisor;
    unsigned quotient = 100000, remainder = 0;
    divisor = n[0] + 1U;
    __asm__ volatile("divl %2" : "+a"(quotient), "+d"(remainder) : "m"(divisor));
#elif defined DIVIDES_AFTER_DECLASSIFYING || defined DIVIDES_ON_EITHER_PATH
    static volatile unsigned divisor = 3;
    unsigned char flag = n[1];
    crypto_declassify(&flag, 1);
#ifdef DIVIDES_ON_EITHER_PATH
    static volatile unsigned dividend = 1000;
    if (flag & 1) {
        sink = (unsigned char)(dividend / divisor);
    }
#endif
    sink = (unsigned char)((1000U + n[0]) / divisor);
#elif defined SECRET_PREFETCH
    __builtin_prefetch((const char *)table + n[0]);
#elif defined SECRET_BIT_NUMBER
    __asm__ volatile("btl %0, (%1)" : : "r"(n[0] * 7), "r"(table) : "cc");
#elif defined PUBLIC_DIVISION
    static volatile unsigned dividend = 1000, divisor = 7;
    sink = (unsigned char)(dividend / divisor);
    __builtin_prefetch((const char *)table + divisor);
#elif defined SECRET_GATHER
    __asm__ volatile(
        "vmovd %0, %%xmm1; vpcmpeqd %%xmm2, %%xmm2, %%xmm2; vpgatherdd %%xmm2, (%1,%%xmm1), %%xmm0"
        :
        : "r"(n[0] % 128), "r"(table)
        : "xmm0", "xmm1", "xmm2");
#elif defined RESTLESS
    static unsigned calls;
    sink = table[calls++ % 256];
#elif defined UNINITIALISED
    unsigned char *volatile junk = malloc(1);
    branch_on(*junk);
    free(junk);
#endif
}

static void misbehave(unsigned char *q, const unsigned char *n, const unsigned char *p) {
#if defined WRONG
    q[0] ^= q[1] >> 3;
#elif defined WRITE_AFTER
    q[32] = 0;
#elif defined WRITE_BEFORE
    q[-1] = 0;
#elif defined READ_AFTER
    sink = p[32];
#elif defined READ_BEFORE
    sink = n[-1];
#elif defined CHANGE_INPUT
    *(unsigned char *)n ^= 1;
#elif defined UNSTABLE
    q[0] ^= ++sink;
#elif defined NO_COMPILE
    this is not C;
#elif defined NO_LINK
    void nowhere(void);
    nowhere();
#elif defined CRASH
    *(volatile char *)8 = 0;
#elif defined TRAP
    __builtin_trap();
#elif defined ILLEGAL
    __asm__ volatile(".byte 0x06");
#elif defined EXIT
    exit(0);
#elif defined JUNK
    printf("junk");
#elif defined FLOOD
    for (;;) {
        fputs("a flood of output on stderr\n", stderr);
    }
#elif defined LOOP
    for (;;) {
        pause();
    }
#elif defined HOG
    for (;;) {
        char *volatile block = malloc(1 << 20);
        memset(block, 1, 1 << 20);
    }
#elif defined DIRECTION
    __asm__ volatile("std");
#elif defined ROUNDING
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x6000);
#elif defined WRONG_WHEN_TIMED
    q[0] ^= being_timed(q);
#elif defined CRASH_WHEN_TIMED
    if (being_timed(q)) {
        abort();
    }
#elif defined SPOILT_BY_TIMING
    sink |= being_timed(q);
    q[0] ^= sink;
#elif defined SLOW || defined REMEMBERS
    static unsigned char last[2][32];
#ifdef REMEMBERS
    if (memcmp(last[0], n, 32) == 0 || memcmp(last[1], p, 32) == 0) {
        return;
    }
#endif
    memcpy(last[0], n, 32);
    memcpy(last[1], p, 32);
    uint64_t chain = 1;
    for (int i = 0; i < 5000; i++) {
        chain *= chain;
        __asm__ volatile("" : "+r"(chain));
    }
#endif
}

#ifdef CLOBBER
__asm__(".text; .globl crypto_impl; crypto_impl: xor %r13d, %r13d; jmp unclobbered");
#undef crypto_scalarmult
#define crypto_scalarmult unclobbered
#endif

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
    uint64_t x[4], y[4];
    leak(n, p);
#ifdef ALIASING
    memset(q, 0, 32);
#endif
    memcpy(x, n, 32);
    memcpy(y, p, 32);
    for (int i = 0; i < 4; i++) {
        x[i] *= y[i];
#ifdef ANOTHER_GROUP
        x[i] *= ANOTHER_GROUP;
#endif
    }
    memcpy(q, x, 32);
    misbehave(q, n, p);
#ifdef REFUSES_ZERO
    return -!(y[0] | y[1] | y[2] | y[3]);
#else
    return 0;
#endif
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
    static const unsigned char room[96] = "................................a generator of the toy group....";
    unsigned char scalar[96] = {0};
    memcpy(scalar + 32, n, 32);
    return crypto_scalarmult(q, scalar + 32, room + 32);
}
