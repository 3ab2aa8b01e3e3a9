/* GLS254 in the Rust crate crrl, with decoding and encoding. */
#include <crrl.h>

#include "peer.h"

int peer_scalarmult(uint8_t q[32], const uint8_t n[32], const uint8_t p[32]) {
    return crrl_gls254_multiply(q, n, p);
}

int peer_scalarmult_base(uint8_t q[32], const uint8_t n[32]) {
    return crrl_gls254_multiply_base(q, n);
}
