/* 0 if the two strings are equal, else -1, in constant time. */
#include "crypto_uint64.h"
#include "crypto_verify.h"

int crypto_verify(const unsigned char *x, const unsigned char *y) {
    uint64_t difference = 0;
    for (int i = 0; i < crypto_verify_BYTES; i += 8)
        difference |= crypto_uint64_load(x + i) ^ crypto_uint64_load(y + i);
    return -(int)crypto_uint64_nonzero_01(difference);
}
