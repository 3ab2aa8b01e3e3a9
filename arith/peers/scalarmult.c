/* crypto_scalarmult over a peer library. */
#include <string.h>

#include "crypto_scalarmult.h"
#include "peer.h"

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
    uint8_t product[32] = {0};
    int status = peer_scalarmult(product, n, p);
    memcpy(q, product, sizeof product);
    return status;
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
    uint8_t product[32] = {0};
    int status = peer_scalarmult_base(product, n);
    memcpy(q, product, sizeof product);
    return status;
}
