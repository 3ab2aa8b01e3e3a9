/* The SHA-512 compression function in portable C. */
#include "blocks.h"
#include "crypto_uint64.h"

static inline uint64_t rotate(uint64_t x, int bits) {
    return x >> bits | x << (64 - bits);
}

void sha512_blocks(uint64_t state[8], const unsigned char *blocks, size_t count) {
    for (; count; count--, blocks += 128) {
        uint64_t w[16], a = state[0], b = state[1], c = state[2], d = state[3];
        uint64_t e = state[4], f = state[5], g = state[6], h = state[7];
        for (int i = 0; i < 16; i++)
            w[i] = crypto_uint64_load_bigendian(blocks + 8 * i);
        for (int round = 0; round < 80; round += 16) {
#pragma GCC unroll 16
            for (int i = 0; i < 16; i++) {
                if (round) {
                    uint64_t x = w[(i + 1) % 16], y = w[(i + 14) % 16];
                    w[i] += w[(i + 9) % 16] + (rotate(x, 1) ^ rotate(x, 8) ^ x >> 7) +
                            (rotate(y, 19) ^ rotate(y, 61) ^ y >> 6);
                }
                uint64_t t = h + sha512_round_constants[round + i] + w[i] + (g ^ (e & (f ^ g))) +
                             (rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41));
                uint64_t u = (b ^ ((a ^ b) & (b ^ c))) + (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39));
                h = g, g = f, f = e, e = d + t;
                d = c, c = b, b = a, a = t + u;
            }
        }
        state[0] += a, state[1] += b, state[2] += c, state[3] += d;
        state[4] += e, state[5] += f, state[6] += g, state[7] += h;
    }
}
