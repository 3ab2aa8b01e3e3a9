/* A toy exchange that leaves the last four bytes of its secret key unwritten, as SUPERCOP allows. */
#include "crypto_dh.h"
#include "fault.h"
#include "randombytes.h"
#include <string.h>

int crypto_dh_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(sk, 8);
    memcpy(pk, sk, 8);
    return 0;
}

int crypto_dh(unsigned char *s, const unsigned char *pk, const unsigned char *sk) {
    for (int i = 0; i < 8; i++) {
#ifdef ONE_SIDED
        s[i] = pk[i] - sk[i];
#else
        s[i] = pk[i] + sk[i];
#endif
    }
    return 0;
}
