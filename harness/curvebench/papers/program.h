// What the programs of this folder supply in place of the driver.
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdint.h>

#define PASTE(prefix, name) prefix##name
#define PREFIXED(prefix, name) PASTE(prefix, name)

// Seeded, so that counts repeat. Nothing here is a real secret.
void randombytes(unsigned char *out, unsigned long long length) {
    static uint64_t state = 1;
    for (unsigned long long i = 0; i < length; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        out[i] = (unsigned char)(state >> 56);
    }
}

void crypto_declassify(const void *memory, unsigned long long length) {
    (void)memory, (void)length;
}

#endif
