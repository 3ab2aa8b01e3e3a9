/* What each peer library's wrapper gives to the adapters that it is linked with. It is a file of its own
 * because libraries' headers use the same names as eBACS. No output overlaps an input. Each function returns
 * 0 or -1. */
#ifndef PEER_H
#define PEER_H

#include <stddef.h>
#include <stdint.h>

#define peer_scalarmult CRYPTO_NAMESPACE(peer_scalarmult)
#define peer_scalarmult_base CRYPTO_NAMESPACE(peer_scalarmult_base)
#define peer_ed25519_public CRYPTO_NAMESPACE(peer_ed25519_public)
#define peer_ed25519_sign CRYPTO_NAMESPACE(peer_ed25519_sign)
#define peer_ed25519_verify CRYPTO_NAMESPACE(peer_ed25519_verify)

/* In X25519, a point of low order is no failure: its product is 32 zeros. */
int peer_scalarmult(uint8_t q[32], const uint8_t n[32], const uint8_t p[32]);
int peer_scalarmult_base(uint8_t q[32], const uint8_t n[32]);

/* sk is the seed followed by the public key. */
int peer_ed25519_public(uint8_t pk[32], const uint8_t seed[32]);
int peer_ed25519_sign(uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]);
int peer_ed25519_verify(const uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]);

#endif
