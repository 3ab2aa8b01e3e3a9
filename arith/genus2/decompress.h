// Decompression of one or two divisors at once.
#ifndef DECOMPRESS_H
#define DECOMPRESS_H

#include "compress.h"

// Returns 0, or -1 unless each string is an encoding. Two take less time together than in turn.
#define decompress_together_vartime CRYPTO_NAMESPACE(decompress_together_vartime)
int decompress_together_vartime(affine *out, const uint8_t *const *bytes, int count);

#endif
