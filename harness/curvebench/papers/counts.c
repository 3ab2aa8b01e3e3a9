// Prints how often one variable-base multiplication, or with SIGNS one verification, calls each function of
// COUNTED(X), on average.
#include <stdio.h>
#include <string.h>

#include "api.h"
#include "program.h"

enum { TRIALS = 500, MESSAGE_BYTES = 59 };
typedef unsigned char byte;
typedef unsigned long long length;

// Every counted function takes at most six pointers and words, and returns nothing.
#define WRAP(name)                                                                                           \
    static long calls_##name;                                                                                \
    void PREFIXED(__real_, CRYPTO_NAMESPACE(name))(long, long, long, long, long, long);                      \
    void PREFIXED(__wrap_, CRYPTO_NAMESPACE(name))(long a, long b, long c, long d, long e, long f) {         \
        calls_##name += counting;                                                                            \
        PREFIXED(__real_, CRYPTO_NAMESPACE(name))(a, b, c, d, e, f);                                         \
    }
#define PRINT(name) printf("%s %f\n", #name, (double)calls_##name / TRIALS);

static int counting;
COUNTED(WRAP)

#ifdef SIGNS
int CRYPTO_NAMESPACE(keypair)(byte *, byte *);
int CRYPTO_NAMESPACETOP(byte *, length *, const byte *, length, const byte *);
int CRYPTO_NAMESPACE(open)(byte *, length *, const byte *, length, const byte *);

static int trial(void) {
    byte pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
    byte message[CRYPTO_BYTES + MESSAGE_BYTES] = {0}, signed_message[sizeof message];
    length signed_bytes = 0, opened_bytes = 0;
    int status = CRYPTO_NAMESPACE(keypair)(pk, sk);
    status |= CRYPTO_NAMESPACETOP(signed_message, &signed_bytes, message, MESSAGE_BYTES, sk);
    counting = 1;
    return status | CRYPTO_NAMESPACE(open)(message, &opened_bytes, signed_message, signed_bytes, pk);
}
#else
int CRYPTO_NAMESPACE(base)(byte *, const byte *);
int CRYPTO_NAMESPACETOP(byte *, const byte *, const byte *);

static int trial(void) {
    byte scalars[2][CRYPTO_SCALARBYTES], point[CRYPTO_BYTES];
    randombytes((byte *)scalars, sizeof scalars);
    int status = CRYPTO_NAMESPACE(base)(point, scalars[0]);
    counting = 1;
    return status | CRYPTO_NAMESPACETOP(point, scalars[1], point);
}
#endif

int main(void) {
    for (int i = 0; i < TRIALS; i++) {
        counting = 0;
        if (trial())
            return puts("a call failed"), 1;
    }
    COUNTED(PRINT)
    return 0;
}
