/* GLS254 from the Rust crate crrl. Each function returns 0, or -1 with zeros. No output overlaps an input. */
#ifndef CRRL_H
#define CRRL_H

#include <stdint.h>

int32_t crrl_gls254_multiply(uint8_t out[32], const uint8_t n[32], const uint8_t p[32]);
int32_t crrl_gls254_multiply_base(uint8_t out[32], const uint8_t n[32]);

#endif
