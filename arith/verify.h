// The group's share of verifying a signature.
#ifndef VERIFY_H
#define VERIFY_H

#include "compress.h"
#include "scalar.h"

// Returns 0 if R and A decompress, [h]A is not 0 and [h]([s]G - [c]A - R) is 0, and otherwise -1.
// h clears the cofactor, and s and c are below r.
#define group_verify_vartime CRYPTO_NAMESPACE(group_verify_vartime)
int group_verify_vartime(const uint8_t r[COMPRESSED_BYTES], const uint8_t a[COMPRESSED_BYTES],
                         const uint64_t s[SCALAR_WORDS], const uint64_t c[SCALAR_WORDS]);

#endif
