/* /// operation
sizes = ["BYTES", "PUBLICKEYBYTES", "SECRETKEYBYTES", "CIPHERTEXTBYTES"]
test = { small = [8, 0], big = [64, 0] }
[functions]
crypto_kem_enc = ["out c CIPHERTEXTBYTES", "out k BYTES", "public pk PUBLICKEYBYTES"]
crypto_kem_dec = ["out k BYTES", "public c CIPHERTEXTBYTES", "key sk SECRETKEYBYTES"]
crypto_kem_keypair = ["out pk PUBLICKEYBYTES", "out sk SECRETKEYBYTES"]
[metrics]
enc_cycles = "crypto_kem_enc"
dec_cycles = "crypto_kem_dec"
keypair_cycles = "crypto_kem_keypair"
/// */
#include "driver.h"

extern const Function api_crypto_kem_enc, api_crypto_kem_dec, api_crypto_kem_keypair;

void operation_test(size_t longest) {
    static Buffer pk, sk, ciphertext, sent, received;
    Buffer *const *decapsulation = BUFFERS(&received, &ciphertext, &sk);
    (void)longest;
    checked_call(&api_crypto_kem_keypair, BUFFERS(&pk, &sk));
    checked_call(&api_crypto_kem_enc, BUFFERS(&ciphertext, &sent, &pk));
    checked_call(&api_crypto_kem_dec, decapsulation);
    if (!equal(&sent, &received)) {
        fail("crypto_kem_dec gives a wrong result: it is not the key that was encapsulated");
    }
    recheck(&api_crypto_kem_dec, decapsulation);
    for (int i = 0; i < 3; i++) {
        damage(&ciphertext);
        absorb(watched_call(&api_crypto_kem_dec, decapsulation, NO_OVERLAP) ? &ciphertext : &received);
    }
}

void operation_further_checks(void) {}

/* One key pair serves a whole process, since making one can cost a thousand encapsulations. */
void operation_inputs(const Function *function, size_t message_bytes, Buffer *const *arguments) {
    static Buffer pk, sk, sent;
    (void)message_bytes;
    if (function == &api_crypto_kem_keypair) {
        return;
    }
    if (!pk.bytes) {
        valid_call(&api_crypto_kem_keypair, BUFFERS(&pk, &sk));
    }
    if (function == &api_crypto_kem_dec) {
        valid_call(&api_crypto_kem_enc, BUFFERS(arguments[1], &sent, &pk));
    }
    assign(arguments[2], function == &api_crypto_kem_dec ? &sk : &pk);
}
