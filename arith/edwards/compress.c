// compress.h for Edwards curves: y, and the parity of x.
#include "decompress.h"

void group_compress(uint8_t bytes[COMPRESSED_BYTES], const affine *p) {
    signed_coordinate_store(bytes, &p->y, &p->x);
}

int group_decompress_vartime(affine *out, const uint8_t bytes[COMPRESSED_BYTES]) {
    return decompress_vartime(out, &bytes, 1);
}
