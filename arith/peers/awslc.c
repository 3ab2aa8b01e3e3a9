/* AWS-LC, whose Curve25519 code on x86-64 is s2n-bignum's. */
#include <string.h>

#include <awslc.h>

#include "peer.h"

__attribute__((constructor)) static void start(void) {
    CRYPTO_library_init();
}

int peer_scalarmult(uint8_t q[32], const uint8_t n[32], const uint8_t p[32]) {
    if (!X25519(q, n, p))
        memset(q, 0, 32);
    return 0;
}

int peer_scalarmult_base(uint8_t q[32], const uint8_t n[32]) {
    X25519_public_from_private(q, n);
    return 0;
}

int peer_ed25519_public(uint8_t pk[32], const uint8_t seed[32]) {
    uint8_t sk[64];
    ED25519_keypair_from_seed(pk, sk, seed);
    return 0;
}

int peer_ed25519_sign(uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    return ED25519_sign(signature, m, mlen, sk) ? 0 : -1;
}

int peer_ed25519_verify(const uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]) {
    return ED25519_verify(m, mlen, signature, pk) ? 0 : -1;
}
