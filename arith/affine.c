// The uncompressed encoding of any group whose elements are affine coordinates: one after the other.
#include "group.h"
#include "public.h"

enum { COORDINATES = sizeof(element) / sizeof(fe) };

int group_decode(element *out, const uint8_t bytes[GROUP_BYTES]) {
    fe *coordinate = (fe *)out;
    uint64_t valid = 1;
    for (size_t i = 0; i < COORDINATES; i++)
        valid &= fe_decode(&coordinate[i], bytes + i * (size_t)FE_BYTES);
    return made_public(valid & curve_contains(out)) ? 0 : -1;
}

void group_encode(uint8_t bytes[GROUP_BYTES], const element *p) {
    const fe *coordinate = (const fe *)p;
    for (size_t i = 0; i < COORDINATES; i++)
        fe_encode(bytes + i * (size_t)FE_BYTES, &coordinate[i]);
}
