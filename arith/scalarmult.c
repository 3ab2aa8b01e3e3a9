// crypto_scalarmult over any group. A failure returns -1 and writes zeros.
#include <string.h>

#include "crypto_scalarmult.h"
#include "group.h"

static int deliver(unsigned char *q, const element *result, int status) {
    if (status)
        memset(q, 0, GROUP_BYTES);
    else
        group_encode(q, result);
    return status;
}

int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
    element input, product;
    int status = group_decode(&input, p);
    return deliver(q, &product, status ? status : group_multiply(&product, n, &input));
}

int crypto_scalarmult_base(unsigned char *q, const unsigned char *n) {
    element product;
    return deliver(q, &product, group_multiply_base(&product, n));
}
