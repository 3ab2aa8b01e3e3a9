// crypto_sign over any group: Schnorr signatures with the keys, nonces and layout of RFC 8032.
//
// A secret key is a seed, then the public key A. A signed message is R, S and the message M, where S is
// padded to the size of an element. So the output always has room to spell out R, A and M for the hash, and
// no message needs memory of its own. A failure returns -1, writes zeros and gives the length 0.
#include <string.h>

#include "clamp.h"
#include "crypto_hash_sha512.h"
#include "crypto_sign.h"
#include "randombytes.h"
#include "verify.h"

enum { SEED_BYTES = 32, PREFIX_BYTES = 32, DIGEST_BYTES = 64, SIGNATURE_BYTES = 2 * COMPRESSED_BYTES };

// The secret scalar, and the prefix that keys the nonces.
static void expand(uint64_t a[SCALAR_WORDS], uint8_t prefix[PREFIX_BYTES], const uint8_t seed[SEED_BYTES]) {
    uint8_t digest[DIGEST_BYTES];
    crypto_hash_sha512(digest, seed, SEED_BYTES);
    if (SECRET_IS_CLAMPED)
        clamp(a, digest);
    else
        words_load(a, digest, SCALAR_WORDS);
    memcpy(prefix, digest + SCALAR_BYTES, PREFIX_BYTES);
}

static void hash_to_scalar(uint64_t out[SCALAR_WORDS], const uint8_t *data, unsigned long long length) {
    uint8_t digest[DIGEST_BYTES];
    uint64_t wide[DIGEST_BYTES / 8];
    crypto_hash_sha512(digest, data, length);
    words_load(wide, digest, DIGEST_BYTES / 8);
    scalar_reduce(out, wide, DIGEST_BYTES / 8);
}

// Fails only for the few multiples of G that have no encoding, which no one can make a hash hit.
static int compressed_multiple(uint8_t out[COMPRESSED_BYTES], const uint64_t k[SCALAR_WORDS]) {
    uint8_t n[SCALAR_BYTES];
    element product;
    words_store(n, k, SCALAR_WORDS);
    if (group_multiply_base(&product, n))
        return -1;
    group_compress(out, &product);
    return 0;
}

static int refuse(unsigned char *out, unsigned long long size) {
    if (size)
        memset(out, 0, size);
    return -1;
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    uint64_t a[SCALAR_WORDS];
    uint8_t prefix[PREFIX_BYTES];
    randombytes(sk, SEED_BYTES);
    expand(a, prefix, sk);
    if (compressed_multiple(pk, a))
        return refuse(pk, COMPRESSED_BYTES) | refuse(sk, SEED_BYTES + COMPRESSED_BYTES);
    memcpy(sk + SEED_BYTES, pk, COMPRESSED_BYTES);
    return 0;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m, unsigned long long mlen,
                const unsigned char *sk) {
    uint64_t a[SCALAR_WORDS], nonce[SCALAR_WORDS], c[SCALAR_WORDS], s[SCALAR_WORDS];
    uint8_t prefix[PREFIX_BYTES], pk[COMPRESSED_BYTES];
    expand(a, prefix, sk);
    memcpy(pk, sk + SEED_BYTES, COMPRESSED_BYTES);

    uint8_t *second = sm + COMPRESSED_BYTES, *message = sm + SIGNATURE_BYTES;
    *smlen = 0;
    if (mlen)
        memmove(message, m, mlen);
    memcpy(message - PREFIX_BYTES, prefix, PREFIX_BYTES);
    hash_to_scalar(nonce, message - PREFIX_BYTES, PREFIX_BYTES + mlen);
    memcpy(second, pk, COMPRESSED_BYTES);
    if (compressed_multiple(sm, nonce))
        return refuse(sm, SIGNATURE_BYTES + mlen);
    hash_to_scalar(c, sm, SIGNATURE_BYTES + mlen);
    scalar_multiply_add(s, c, a, nonce);
    memset(second, 0, COMPRESSED_BYTES);
    words_store(second, s, SCALAR_WORDS);
    *smlen = SIGNATURE_BYTES + mlen;
    return 0;
}

// Returns 0, or -1 unless S is below r.
static int load_response(uint64_t s[SCALAR_WORDS], const uint8_t bytes[COMPRESSED_BYTES]) {
    uint64_t less_r[SCALAR_WORDS];
    for (int i = SCALAR_BYTES; i < COMPRESSED_BYTES; i++)
        if (bytes[i])
            return -1;
    words_load(s, bytes, SCALAR_WORDS);
    return words_sub(less_r, s, group_order, SCALAR_WORDS) ? 0 : -1;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk) {
    uint64_t s[SCALAR_WORDS], c[SCALAR_WORDS];
    uint8_t key[COMPRESSED_BYTES];
    *mlen = 0;
    if (smlen < SIGNATURE_BYTES || load_response(s, sm + COMPRESSED_BYTES))
        return refuse(m, smlen);
    memcpy(key, pk, COMPRESSED_BYTES);
    memmove(m, sm, smlen);
    memcpy(m + COMPRESSED_BYTES, key, COMPRESSED_BYTES);
    hash_to_scalar(c, m, smlen);
    if (group_verify_vartime(m, key, s, c))
        return refuse(m, smlen);
    *mlen = smlen - SIGNATURE_BYTES;
    memmove(m, m + SIGNATURE_BYTES, *mlen);
    memset(m + *mlen, 0, SIGNATURE_BYTES);
    return 0;
}
