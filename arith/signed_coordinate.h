// A compressed point of an elliptic curve: one coordinate, and the parity of the other in the very last bit.
// That bit takes a byte of its own where the field leaves none free.
#ifndef SIGNED_COORDINATE_H
#define SIGNED_COORDINATE_H

#include <string.h>

#include "formats.h"
#include "root.h"

enum { SIGN_BYTE = COMPRESSED_BYTES - 1, SIGN_BIT = 0x80 };

INLINE void signed_coordinate_store(uint8_t bytes[COMPRESSED_BYTES], const fe *kept, const fe *dropped) {
    bytes[SIGN_BYTE] = 0;
    fe_encode(bytes, kept);
    bytes[SIGN_BYTE] |= (uint8_t)(fe_is_odd(dropped) * SIGN_BIT);
}

// Returns 0, or -1 unless the bytes are canonical.
INLINE int signed_coordinate_load(fe *kept, const uint8_t bytes[COMPRESSED_BYTES]) {
    uint8_t unsigned_bytes[COMPRESSED_BYTES];
    memcpy(unsigned_bytes, bytes, COMPRESSED_BYTES);
    unsigned_bytes[SIGN_BYTE] &= SIGN_BIT - 1;
    return fe_decode(kept, unsigned_bytes) && (SIGN_BYTE < FE_BYTES || !unsigned_bytes[SIGN_BYTE]) ? 0 : -1;
}

INLINE uint64_t signed_coordinate_sign(const uint8_t bytes[COMPRESSED_BYTES]) {
    return bytes[SIGN_BYTE] / SIGN_BIT;
}

// Gives the other coordinate the parity that the bytes ask for. Returns 0, or -1 if that asks for an odd 0.
INLINE int signed_coordinate_match_vartime(fe *dropped, const uint8_t bytes[COMPRESSED_BYTES]) {
    if (fe_is_odd(dropped) == signed_coordinate_sign(bytes))
        return 0;
    fe_neg(dropped, dropped);
    return fe_is_zero(dropped) ? -1 : 0;
}

#endif
