/* libsodium. */
#include <stdlib.h>
#include <string.h>

#include <sodium.h>

#include "peer.h"

/* Until this has run, the library uses its portable code. */
__attribute__((constructor)) static void start(void) {
    if (sodium_init() < 0)
        abort();
}

int peer_scalarmult(uint8_t q[32], const uint8_t n[32], const uint8_t p[32]) {
    if (crypto_scalarmult_curve25519(q, n, p) != 0)
        memset(q, 0, 32);
    return 0;
}

int peer_scalarmult_base(uint8_t q[32], const uint8_t n[32]) {
    return crypto_scalarmult_curve25519_base(q, n);
}

int peer_ed25519_public(uint8_t pk[32], const uint8_t seed[32]) {
    uint8_t sk[64];
    return crypto_sign_ed25519_seed_keypair(pk, sk, seed);
}

int peer_ed25519_sign(uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    return crypto_sign_ed25519_detached(signature, NULL, m, mlen, sk);
}

int peer_ed25519_verify(const uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]) {
    return crypto_sign_ed25519_verify_detached(signature, m, mlen, pk);
}
