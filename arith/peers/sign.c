/* crypto_sign/ed25519 over a peer library. A signed message is the signature followed by the message. */
#include <string.h>

#include "crypto_sign.h"
#include "peer.h"
#include "randombytes.h"

enum { SIGNATURE_BYTES = 64 };

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(sk, 32);
    int status = peer_ed25519_public(pk, sk);
    memcpy(sk + 32, pk, 32);
    return status;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m, unsigned long long mlen,
                const unsigned char *sk) {
    uint8_t signature[SIGNATURE_BYTES];
    if (peer_ed25519_sign(signature, m, mlen, sk) != 0)
        return -1;
    memmove(sm + SIGNATURE_BYTES, m, mlen);
    memcpy(sm, signature, SIGNATURE_BYTES);
    *smlen = mlen + SIGNATURE_BYTES;
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
    if (smlen < SIGNATURE_BYTES ||
        peer_ed25519_verify(sm, sm + SIGNATURE_BYTES, smlen - SIGNATURE_BYTES, pk)) {
        memset(m, 0, smlen);
        *mlen = 0;
        return -1;
    }
    *mlen = smlen - SIGNATURE_BYTES;
    memmove(m, sm + SIGNATURE_BYTES, *mlen);
    return 0;
}
