// group.h for `kummer`, which accepts every input and neither clamps nor clears a cofactor.
#include "group.h"

enum { COORDINATES = sizeof(ratios) / sizeof(fe) };

int group_decode(ratios *out, const uint8_t bytes[GROUP_BYTES]) {
    for (size_t i = 0; i < COORDINATES; i++)
        fe_load_low_bits((fe *)out + i, bytes + i * (size_t)FE_BYTES);
    return 0;
}

void group_encode(uint8_t bytes[GROUP_BYTES], const ratios *p) {
    for (size_t i = 0; i < COORDINATES; i++)
        fe_encode(bytes + i * (size_t)FE_BYTES, (const fe *)p + i);
}

int group_multiply(ratios *out, const uint8_t n[SCALAR_BYTES], const ratios *p) {
    uint64_t k[SCALAR_WORDS];
    theta weights = {{{1}}, p->y, p->z, p->t}, product, successor;
    words_load(k, n, SCALAR_WORDS);
    ladder(&product, &successor, k, &weights);
    theta_to_ratios(out, &product);
    return 0;
}
