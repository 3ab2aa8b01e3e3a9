/* Tries one implementation of a subroutine, whose operation's header comes before this text.
   Prints a digest of its answers, and the nanoseconds of its quickest call. */
#include "crypto_declassify.h"
#include "randombytes.h"
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { LONGEST = 1536, STEP = 96, SLACK = 16 * LONGEST, SECONDS_ALLOWED = 10 };
enum { FEWEST_CALLS = 3, TIMING_NANOSECONDS = 3000000 };

/* CALL works on `n` units, where it takes a length. ROOM is what its fixed sizes add to a buffer. */
#if defined(crypto_verify_H)
#define CALL (out[0] = (unsigned char)crypto_verify(in, in + n % 2))
#define ROOM crypto_verify_BYTES
#elif defined(crypto_decode_H)
#define CALL crypto_decode(out, in)
#define ROOM (crypto_decode_STRBYTES + crypto_decode_ITEMS * crypto_decode_ITEMBYTES)
#elif defined(crypto_encode_H)
#define CALL crypto_encode(out, in)
#define ROOM (crypto_encode_STRBYTES + crypto_encode_ITEMS * crypto_encode_ITEMBYTES)
#elif defined(crypto_sort_H)
#define CALL crypto_sort(memcpy(out, in, (size_t)n *crypto_sort_BYTES), n)
#elif defined(crypto_core_H)
#define CALL crypto_core(out, in, key, key + 64)
#define ROOM                                                                                                 \
    (crypto_core_OUTPUTBYTES + crypto_core_INPUTBYTES + crypto_core_KEYBYTES + crypto_core_CONSTBYTES)
#elif defined(crypto_hashblocks_H)
#define CALL crypto_hashblocks(out, in, n)
#elif defined(crypto_xof_H)
#define CALL crypto_xof(out, n, in, n)
#elif defined(crypto_hash_H)
#define CALL crypto_hash(out, in, n)
#elif defined(crypto_stream_H)
#define CALL (crypto_stream(out, n, in, key), crypto_stream_xor(out + n, in, n, in, key))
#elif defined(crypto_scalarmult_H)
#define CALL (crypto_scalarmult_base(out, key), crypto_scalarmult(out + crypto_scalarmult_BYTES, in, out))
#elif defined(crypto_dh_H)
#define CALL (crypto_dh_keypair(in, key), crypto_dh(out, in, key))
#define ROOM (crypto_dh_PUBLICKEYBYTES + crypto_dh_SECRETKEYBYTES)
#elif defined(crypto_sign_H)
#define CALL (crypto_sign_keypair(in, key), crypto_sign(out, &(unsigned long long){0}, in, n, key))
#define ROOM (crypto_sign_BYTES + crypto_sign_PUBLICKEYBYTES + crypto_sign_SECRETKEYBYTES)
#elif defined(crypto_kem_H)
#define CALL (crypto_kem_keypair(in, key), crypto_kem_enc(out, key, in))
#define ROOM (crypto_kem_CIPHERTEXTBYTES + crypto_kem_PUBLICKEYBYTES + crypto_kem_SECRETKEYBYTES)
#else
#define CALL (void)n
#endif
#ifndef ROOM
#define ROOM 0
#endif

static _Alignas(64) unsigned char in[ROOM + SLACK], key[ROOM + SLACK], out[ROOM + SLACK];
unsigned long long randombytes_calls, randombytes_bytes;

void randombytes(unsigned char *bytes, unsigned long long length) {
    static uint64_t state;
    while (length--) {
        state = state * 6364136223846793005U + 1;
        *bytes++ = (unsigned char)(state >> 56);
    }
}

void crypto_declassify(const void *bytes, unsigned long long length) {
    (void)bytes;
    (void)length;
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static int64_t timed_call(int n) {
    int64_t began = now();
    CALL;
    return now() - began;
}

int main(void) {
    const struct rlimit none = {0, 0}, seconds = {SECONDS_ALLOWED, SECONDS_ALLOWED};
    setrlimit(RLIMIT_CORE, &none);
    setrlimit(RLIMIT_NOFILE, &none);
    setrlimit(RLIMIT_CPU, &seconds);
    uint64_t digest = 0;
    for (int n = 0; n <= LONGEST; n += STEP - 1) {
        randombytes(in, sizeof in);
        randombytes(key, sizeof key);
        timed_call(n);
        for (size_t i = 0; i < sizeof out; i++) {
            digest = (digest ^ out[i]) * 0x100000001b3U + 1;
        }
    }
    int64_t quickest = INT64_MAX;
    for (int64_t calls = 0, spent = 0; calls < FEWEST_CALLS || spent < TIMING_NANOSECONDS; calls++) {
        int64_t time = timed_call(LONGEST);
        quickest = time < quickest ? time : quickest;
        spent += time + 100;
    }
    printf("%016llx %lld\n", (unsigned long long)digest, (long long)quickest);
    return 0;
}
