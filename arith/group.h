// What the adapters know of a group. Its curve.h defines the type `element`, and parameters.h the sizes.
// Time depends on nothing but a point given as input and the return value. 0 means success, and -1 failure.
#ifndef GROUP_H
#define GROUP_H

#include "curve.h"

// Fails unless the bytes are the canonical, uncompressed encoding of an element.
#define group_decode CRYPTO_NAMESPACE(group_decode)
int group_decode(element *out, const uint8_t bytes[GROUP_BYTES]);

#define group_encode CRYPTO_NAMESPACE(group_encode)
void group_encode(uint8_t bytes[GROUP_BYTES], const element *p);

// [h n]P, where h clears the cofactor. Fails if the result has no encoding, as the identity has none.
#define group_multiply CRYPTO_NAMESPACE(group_multiply)
int group_multiply(element *out, const uint8_t n[GROUP_SCALAR_BYTES], const element *p);

// [n]G. Fails likewise.
#define group_multiply_base CRYPTO_NAMESPACE(group_multiply_base)
int group_multiply_base(element *out, const uint8_t n[GROUP_SCALAR_BYTES]);

#endif
