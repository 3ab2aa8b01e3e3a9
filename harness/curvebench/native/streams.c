/* The pseudorandom streams and the checksum of docs/ebacs-contract.md. */
#include "driver.h"
#include <string.h>

enum { BLOCK = 64, KEY = 32, MARGIN = 16, RANDOM_BATCH = 768 };

static const uint8_t sigma[] = "expand 32-byte k";
static const uint8_t input_key[] = "generate inputs for test vectors";
static const uint8_t canary_key[] = "generate pad to catch overwrites";

static uint64_t input_draws, canary_draws;
static uint8_t checksum[KEY];
static uint8_t random_batch[RANDOM_BATCH]; /* starts with the next batch's key */
static size_t random_used;

uint64_t quick_state;
unsigned long long randombytes_calls, randombytes_bytes;

/* Words are copied to and from bytes as they lie. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void *) == 8,
               "curvebench needs a little-endian 64-bit host");

static inline uint32_t rotate(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static inline void salsa_quarter(uint32_t *x, int a, int b, int c, int d) {
    x[b] ^= rotate(x[a] + x[d], 7);
    x[c] ^= rotate(x[b] + x[a], 9);
    x[d] ^= rotate(x[c] + x[b], 13);
    x[a] ^= rotate(x[d] + x[c], 18);
}

static inline void chacha_quarter(uint32_t *x, int a, int b, int c, int d) {
    x[d] = rotate(x[d] ^ (x[a] += x[b]), 16);
    x[b] = rotate(x[b] ^ (x[c] += x[d]), 12);
    x[d] = rotate(x[d] ^ (x[a] += x[b]), 8);
    x[b] = rotate(x[b] ^ (x[c] += x[d]), 7);
}

static void add_and_store(uint8_t *out, size_t length, uint32_t *x, const uint32_t *start) {
    for (int i = 0; i < 16; i++) {
        x[i] += start[i];
    }
    memcpy(out, x, length);
}

/* The first `length` bytes of a Salsa20 block. `out` may be `key`. */
static void salsa20(uint8_t *out, size_t length, const uint8_t *key, const void *position) {
    uint32_t start[16], x[16];
    for (size_t i = 0; i < 4; i++) {
        memcpy(&start[5 * i], sigma + 4 * i, 4);
    }
    memcpy(&start[1], key, 16);
    memcpy(&start[6], position, 16);
    memcpy(&start[11], key + 16, 16);
    memcpy(x, start, sizeof x);
    for (int round = 0; round < 20; round += 2) {
        salsa_quarter(x, 0, 4, 8, 12);
        salsa_quarter(x, 5, 9, 13, 1);
        salsa_quarter(x, 10, 14, 2, 6);
        salsa_quarter(x, 15, 3, 7, 11);
        salsa_quarter(x, 0, 1, 2, 3);
        salsa_quarter(x, 5, 6, 7, 4);
        salsa_quarter(x, 10, 11, 8, 9);
        salsa_quarter(x, 15, 12, 13, 14);
    }
    add_and_store(out, length, x, start);
}

static void refill_random(void) {
    uint32_t start[16] = {0}, x[16];
    memcpy(start, sigma, 16);
    memcpy(&start[4], random_batch, KEY);
    for (size_t offset = 0; offset < RANDOM_BATCH; offset += BLOCK, start[12]++) {
        memcpy(x, start, sizeof x);
        for (int round = 0; round < 20; round += 2) {
            for (int i = 0; i < 4; i++) {
                chacha_quarter(x, i, 4 + i, 8 + i, 12 + i);
            }
            for (int i = 0; i < 4; i++) {
                chacha_quarter(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
            }
        }
        add_and_store(random_batch + offset, BLOCK, x, start);
    }
    random_used = KEY;
}

void reset_streams(void) {
    input_draws = canary_draws = quick_state = 0;
    memset(checksum, 0, sizeof checksum);
    memset(random_batch, 0, sizeof random_batch);
    random_used = RANDOM_BATCH;
}

static void draw(Buffer *buffer, size_t length, const uint8_t *key, uint64_t nonce) {
    uint64_t position[2] = {nonce, 0};
    resize(buffer, length);
    for (size_t done = 0; done < length; done += BLOCK, position[1]++) {
        salsa20(buffer->bytes + done, length - done < BLOCK ? length - done : BLOCK, key, position);
    }
}

void draw_input(Buffer *buffer, size_t length) {
    draw(buffer, length, input_key, input_draws++);
}

uint64_t draw_word(void) {
    static Buffer drawn;
    uint64_t word = 0;
    draw_input(&drawn, sizeof word);
    memcpy(&word, drawn.bytes, sizeof word);
    return word;
}

void damage(Buffer *buffer) {
    uint64_t increment = 1 + draw_word() % 255;
    uint64_t index = draw_word();
    if (buffer->length) {
        buffer->bytes[index % buffer->length] += (uint8_t)increment;
    }
}

/* What an output holds before the call: bytes left unwritten reach the checksum. */
void draw_filling(Buffer *buffer, size_t length) {
    draw(buffer, MARGIN + length, canary_key, canary_draws++);
    memmove(buffer->bytes, buffer->bytes + MARGIN, length);
    buffer->length = length;
}

void skip_canaries(int draws) {
    canary_draws += (uint64_t)draws;
}

void absorb(const Buffer *buffer) {
    uint8_t last[16] = {0};
    size_t whole = buffer->length / 16 * 16;
    for (size_t i = 0; i < whole; i += 16) {
        salsa20(checksum, KEY, checksum, buffer->bytes + i);
    }
    memcpy(last, buffer->bytes + whole, buffer->length - whole);
    last[buffer->length - whole] = 1;
    checksum[0] ^= 1;
    salsa20(checksum, KEY, checksum, last);
}

void reply_checksum(void) {
    reply(" ");
    for (int i = 0; i < KEY; i++) {
        reply("%02x", checksum[i]);
    }
}

/* SplitMix64: cheap enough not to show in a timed key generation. */
uint64_t quick_word(void) {
    uint64_t word = quick_state += 0x9e3779b97f4a7c15U;
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

static void quick_bytes(uint8_t *bytes, size_t length) {
    for (; length >= 8; bytes += 8, length -= 8) {
        uint64_t word = quick_word();
        memcpy(bytes, &word, 8);
    }
    if (length) {
        uint64_t word = quick_word();
        memcpy(bytes, &word, length);
    }
}

void draw_quick(Buffer *buffer, size_t length) {
    resize(buffer, length);
    quick_bytes(buffer->bytes, length);
}

void randombytes(unsigned char *bytes, unsigned long long length) {
    randombytes_calls++;
    randombytes_bytes += length;
    if (quick_state) {
        quick_bytes(bytes, length);
    } else {
        for (size_t i = 0; i < length; i++) {
            if (random_used == RANDOM_BATCH) {
                refill_random();
            }
            bytes[i] = random_batch[random_used++];
        }
    }
    mark_secret(bytes, length);
}
