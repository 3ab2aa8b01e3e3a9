// The compressed encoding of a group, for public keys and signatures. docs/protocols.md gives the formats.
// The generated formats.h defines COMPRESSED_BYTES.
#ifndef COMPRESS_H
#define COMPRESS_H

#include "formats.h"
#include "group.h"

// In constant time.
#define group_compress CRYPTO_NAMESPACE(group_compress)
void group_compress(uint8_t bytes[COMPRESSED_BYTES], const element *p);

// Returns 0, or -1 unless group_compress gives these very bytes for some element.
#define group_decompress_vartime CRYPTO_NAMESPACE(group_decompress_vartime)
int group_decompress_vartime(element *out, const uint8_t bytes[COMPRESSED_BYTES]);

#endif
