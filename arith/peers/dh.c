/* crypto_dh over a peer library. The secret key is the scalar, stored unclamped. */
#include <string.h>

#include "crypto_dh.h"
#include "peer.h"
#include "randombytes.h"

int crypto_dh_keypair(unsigned char *pk, unsigned char *sk) {
    randombytes(sk, 32);
    return peer_scalarmult_base(pk, sk);
}

int crypto_dh(unsigned char *secret, const unsigned char *pk, const unsigned char *sk) {
    uint8_t product[32] = {0};
    int status = peer_scalarmult(product, sk, pk);
    memcpy(secret, product, sizeof product);
    return status;
}
