/* The part of AWS-LC that the wrappers call. aws-lc-sys puts its version before every symbol. */
#ifndef AWSLC_H
#define AWSLC_H

#include <stddef.h>
#include <stdint.h>

#define AWSLC_SYMBOL(name) __asm__("aws_lc_0_48_0_" #name)

/* Detects the CPU's features. A static link runs it at start-up only if something refers to it. */
void CRYPTO_library_init(void) AWSLC_SYMBOL(CRYPTO_library_init);

/* Functions that return int give 1 for success and 0 for failure. */
int X25519(uint8_t shared[32], const uint8_t scalar[32], const uint8_t point[32]) AWSLC_SYMBOL(X25519);
void X25519_public_from_private(uint8_t point[32], const uint8_t scalar[32])
    AWSLC_SYMBOL(X25519_public_from_private);

void ED25519_keypair_from_seed(uint8_t pk[32], uint8_t sk[64], const uint8_t seed[32])
    AWSLC_SYMBOL(ED25519_keypair_from_seed);
int ED25519_sign(uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t sk[64])
    AWSLC_SYMBOL(ED25519_sign);
int ED25519_verify(const uint8_t *m, size_t mlen, const uint8_t signature[64], const uint8_t pk[32])
    AWSLC_SYMBOL(ED25519_verify);

#endif
