/* GLS254 and Ed25519 from the Rust crate crrl. A failure is -1, with zeros. No output overlaps an input. */
#ifndef CRRL_H
#define CRRL_H

#include <stddef.h>
#include <stdint.h>

int32_t crrl_gls254_multiply(uint8_t out[32], const uint8_t n[32], const uint8_t p[32]);
int32_t crrl_gls254_multiply_base(uint8_t out[32], const uint8_t n[32]);

void crrl_ed25519_public(uint8_t pk[32], const uint8_t seed[32]);
void crrl_ed25519_sign(uint8_t out[64], const uint8_t *m, size_t length, const uint8_t seed[32]);
int32_t crrl_ed25519_verify(const uint8_t signature[64], const uint8_t *m, size_t length,
                            const uint8_t pk[32]);

#endif
