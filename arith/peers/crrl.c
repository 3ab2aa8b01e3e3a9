/* GLS254, with decoding and encoding, and Ed25519 in the Rust crate crrl. */
#include <crrl.h>

#include "peer.h"

int peer_scalarmult(uint8_t q[32], const uint8_t n[32], const uint8_t p[32]) {
    return crrl_gls254_multiply(q, n, p);
}

int peer_scalarmult_base(uint8_t q[32], const uint8_t n[32]) {
    return crrl_gls254_multiply_base(q, n);
}

int peer_ed25519_public(uint8_t pk[32], const uint8_t seed[32]) {
    crrl_ed25519_public(pk, seed);
    return 0;
}

/* The crate cannot take a public key with the seed, so this computes it again. */
int peer_ed25519_sign(uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    crrl_ed25519_sign(signature, m, mlen, sk);
    return 0;
}

int peer_ed25519_verify(const uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]) {
    return crrl_ed25519_verify(signature, m, mlen, pk);
}
