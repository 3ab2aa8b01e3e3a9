// crypto_dh over any group. A failure returns -1 and writes zeros.
//
// exchange.h, one of the files in exchange/, says how keys are written:
//   secret_key_prepare(sk), which turns random bytes into a secret key
//   scalar_for_base(n, sk), scalar_for_point(n, sk)
//   public_key_decode(out, pk), which returns 0 or -1
//   public_key_encode(pk, p), shared_secret_encode(secret, p)
#include <string.h>

#include "crypto_dh.h"
#include "exchange.h"
#include "randombytes.h"

int crypto_dh_keypair(unsigned char *pk, unsigned char *sk) {
    uint8_t n[GROUP_SCALAR_BYTES];
    element product;
    randombytes(sk, crypto_dh_SECRETKEYBYTES);
    secret_key_prepare(sk);
    scalar_for_base(n, sk);
    if (group_multiply_base(&product, n)) {
        memset(pk, 0, crypto_dh_PUBLICKEYBYTES);
        memset(sk, 0, crypto_dh_SECRETKEYBYTES);
        return -1;
    }
    public_key_encode(pk, &product);
    return 0;
}

int crypto_dh(unsigned char *secret, const unsigned char *pk, const unsigned char *sk) {
    uint8_t n[GROUP_SCALAR_BYTES];
    element theirs, product;
    scalar_for_point(n, sk);
    if (public_key_decode(&theirs, pk) || group_multiply(&product, n, &theirs)) {
        memset(secret, 0, crypto_dh_BYTES);
        return -1;
    }
    shared_secret_encode(secret, &product);
    return 0;
}
