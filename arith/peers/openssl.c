/* OpenSSL 3, through EVP, its only public interface to these curves. Whatever does not depend on a key is
 * made once; importing the keys is part of each call, as parsing them is for every other implementation. */
#include <stdlib.h>
#include <string.h>

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include "peer.h"

static EVP_PKEY_CTX *x25519, *ed25519;
static EVP_PKEY *their_key;

/* Either half may be NULL. Given a secret alone, OpenSSL computes its public key. NULL on failure. */
static EVP_PKEY *import(EVP_PKEY_CTX *algorithm, const uint8_t *secret, const uint8_t *public) {
    OSSL_PARAM parameters[3], *next = parameters;
    if (secret)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, (void *)secret, 32);
    if (public)
        *next++ = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, (void *)public, 32);
    *next = OSSL_PARAM_construct_end();
    EVP_PKEY *key = NULL;
    EVP_PKEY_fromdata(algorithm, &key, secret ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, parameters);
    return key;
}

__attribute__((constructor)) static void start(void) {
    static const uint8_t base_point[32] = {9};
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    x25519 = EVP_PKEY_CTX_new_from_name(NULL, "X25519", NULL);
    ed25519 = EVP_PKEY_CTX_new_from_name(NULL, "ED25519", NULL);
    if (EVP_PKEY_fromdata_init(x25519) != 1 || EVP_PKEY_fromdata_init(ed25519) != 1)
        abort();
    their_key = import(x25519, NULL, base_point);
}

static int public_key(EVP_PKEY_CTX *algorithm, uint8_t public[32], const uint8_t secret[32]) {
    size_t length = 32;
    EVP_PKEY *key = import(algorithm, secret, NULL);
    int ok = key && EVP_PKEY_get_raw_public_key(key, public, &length) == 1;
    EVP_PKEY_free(key);
    return ok ? 0 : -1;
}

int peer_scalarmult(uint8_t q[32], const uint8_t n[32], const uint8_t p[32]) {
    /* Derivation never reads our own public key: passing p in its place saves a multiplication. */
    EVP_PKEY *our_key = import(x25519, n, p);
    EVP_PKEY_CTX *exchange = EVP_PKEY_CTX_new_from_pkey(NULL, our_key, NULL);
    int ready = exchange && EVP_PKEY_set1_encoded_public_key(their_key, p, 32) == 1 &&
                EVP_PKEY_derive_init(exchange) == 1 &&
                EVP_PKEY_derive_set_peer_ex(exchange, their_key, 0) == 1;
    size_t length = 32;
    if (ready && EVP_PKEY_derive(exchange, q, &length) != 1) {
        memset(q, 0, 32);
        ERR_clear_error();
    }
    EVP_PKEY_CTX_free(exchange);
    EVP_PKEY_free(our_key);
    return ready ? 0 : -1;
}

int peer_scalarmult_base(uint8_t q[32], const uint8_t n[32]) {
    return public_key(x25519, q, n);
}

int peer_ed25519_public(uint8_t pk[32], const uint8_t seed[32]) {
    return public_key(ed25519, pk, seed);
}

int peer_ed25519_sign(uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t sk[64]) {
    size_t length = 64;
    EVP_PKEY *key = import(ed25519, sk, sk + 32);
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    int ok = key && signer && EVP_DigestSignInit_ex(signer, NULL, NULL, NULL, NULL, key, NULL) == 1 &&
             EVP_DigestSign(signer, signature, &length, m, mlen) == 1;
    EVP_MD_CTX_free(signer);
    EVP_PKEY_free(key);
    return ok ? 0 : -1;
}

int peer_ed25519_verify(const uint8_t signature[64], const uint8_t *m, size_t mlen, const uint8_t pk[32]) {
    EVP_PKEY *key = import(ed25519, NULL, pk);
    EVP_MD_CTX *verifier = EVP_MD_CTX_new();
    int ok = key && verifier && EVP_DigestVerifyInit_ex(verifier, NULL, NULL, NULL, NULL, key, NULL) == 1 &&
             EVP_DigestVerify(verifier, signature, 64, m, mlen) == 1;
    EVP_MD_CTX_free(verifier);
    EVP_PKEY_free(key);
    return ok ? 0 : -1;
}
