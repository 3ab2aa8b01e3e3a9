#ifndef SHA512_BLOCKS_H
#define SHA512_BLOCKS_H

#include <stddef.h>
#include <stdint.h>

#define sha512_blocks CRYPTO_NAMESPACE(blocks)
#define sha512_round_constants CRYPTO_NAMESPACE(round_constants)

extern const uint64_t sha512_round_constants[80] __attribute__((visibility("hidden")));

/* Absorbs `count` blocks of 128 bytes, at least one. */
void sha512_blocks(uint64_t state[8], const unsigned char *blocks, size_t count);

#endif
