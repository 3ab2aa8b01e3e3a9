/* /// operation
sizes = ["BYTES", "PUBLICKEYBYTES", "SECRETKEYBYTES"]
test = { small = [64, 0], big = [512, 0] }
[functions]
crypto_dh = ["out s BYTES", "public pk PUBLICKEYBYTES", "key sk SECRETKEYBYTES"]
crypto_dh_keypair = ["out pk PUBLICKEYBYTES", "out sk SECRETKEYBYTES"]
[metrics]
cycles = "crypto_dh"
keypair_cycles = "crypto_dh_keypair"
/// */
#include "driver.h"

extern const Function api_crypto_dh, api_crypto_dh_keypair;

void operation_test(size_t longest) {
    static Buffer pk[2], sk[2], shared[2];
    (void)longest;
    for (int i = 0; i < 2; i++) {
        checked_call(&api_crypto_dh_keypair, BUFFERS(&pk[i], &sk[i]));
    }
    for (int i = 0; i < 2; i++) {
        checked_call(&api_crypto_dh, BUFFERS(&shared[i], &pk[1 - i], &sk[i]));
        recheck(&api_crypto_dh, BUFFERS(&shared[i], &pk[1 - i], &sk[i]));
    }
    if (!equal(&shared[0], &shared[1])) {
        fail("crypto_dh gives a wrong result: the two sides' secrets differ");
    }
}

void operation_further_checks(void) {}

/* Each new key pair gives its secret key to this call, and its public key to the next. */
void operation_inputs(const Function *function, size_t message_bytes, Buffer *const *arguments) {
    static Buffer pk;
    (void)message_bytes;
    if (function == &api_crypto_dh) {
        if (!pk.bytes) {
            valid_call(&api_crypto_dh_keypair, BUFFERS(&pk, arguments[2]));
        }
        assign(arguments[1], &pk);
        valid_call(&api_crypto_dh_keypair, BUFFERS(&pk, arguments[2]));
    }
}
