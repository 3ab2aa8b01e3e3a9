/* A toy signature (a keyed sum before the message), with the one fault that fault.h names. */
#include "crypto_sign.h"
#include "fault.h"
#include "randombytes.h"
#include <stdint.h>
#include <string.h>

static uint64_t tag(const unsigned char *m, unsigned long long length, const unsigned char *key) {
    uint64_t sum;
    memcpy(&sum, key, 8);
    while (length--) {
        sum = sum * 0x100000001b3 + *m++ + 1;
    }
    return sum;
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(sk, 8);
    memcpy(pk, sk, 8);
    return 0;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m, unsigned long long mlen,
                const unsigned char *sk) {
    uint64_t sum = tag(m, mlen, sk);
    memmove(sm + 8, m, mlen);
    memcpy(sm, &sum, 8);
    *smlen = mlen + 8;
#ifdef OVERLONG
    ++*smlen;
#endif
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
#ifndef NO_LENGTH_CHECK
    if (smlen < 8) {
        return -1;
    }
#endif
#ifndef ACCEPTS_ALL
    uint64_t sum = tag(sm + 8, smlen - 8, pk);
    if (memcmp(&sum, sm, 8) != 0) {
        return -1;
    }
#endif
    memmove(m, sm + 8, *mlen = smlen - 8);
    return 0;
}
