// Constant-time arithmetic on arrays of 64-bit words, least significant first. A flag is 0 or 1.
#ifndef WORD_H
#define WORD_H

#include <stddef.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 double_word;
__extension__ typedef __int128 signed_double_word;

#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE static inline __attribute__((always_inline, unused))

// All ones or zero. The empty assembly hides that from the compiler, which might otherwise branch.
INLINE uint64_t word_mask(uint64_t flag) {
    uint64_t mask = -flag;
    __asm__("" : "+r"(mask));
    return mask;
}

INLINE uint64_t word_is_zero(uint64_t word) {
    return (~word & (word - 1)) >> 63;
}

INLINE uint64_t words_are_zero(const uint64_t *a, int count) {
    uint64_t any = 0;
    UNROLLED for (int i = 0; i < count; i++) any |= a[i];
    return word_is_zero(any);
}

INLINE void words_select(uint64_t *out, const uint64_t *if_set, const uint64_t *otherwise, uint64_t flag,
                         int count) {
    uint64_t mask = word_mask(flag);
    UNROLLED for (int i = 0; i < count; i++) out[i] = otherwise[i] ^ (mask & (if_set[i] ^ otherwise[i]));
}

// out = a + b, or a - b if the flag is set. Returns the carry, or 1 - borrow.
INLINE uint64_t words_add_or_sub(uint64_t *out, const uint64_t *a, const uint64_t *b, uint64_t subtract,
                                 int count) {
    double_word sum = subtract;
    UNROLLED for (int i = 0; i < count; i++) {
        sum += (double_word)a[i] + (b[i] ^ -subtract);
        out[i] = (uint64_t)sum;
        sum >>= 64;
    }
    return (uint64_t)sum;
}

// Returns the carry.
INLINE uint64_t words_add(uint64_t *out, const uint64_t *a, const uint64_t *b, int count) {
    return words_add_or_sub(out, a, b, 0, count);
}

// Returns the borrow.
INLINE uint64_t words_sub(uint64_t *out, const uint64_t *a, const uint64_t *b, int count) {
    return 1 ^ words_add_or_sub(out, a, b, 1, count);
}

// out = a * b modulo 2^(64 count). out overlaps neither factor, and count <= a_count + b_count.
INLINE void words_mul(uint64_t *out, int count, const uint64_t *a, int a_count, const uint64_t *b,
                      int b_count) {
    UNROLLED for (int i = 0; i < count; i++) out[i] = 0;
    UNROLLED for (int i = 0; i < a_count; i++) {
        uint64_t carry = 0;
        UNROLLED for (int j = 0; j < b_count; j++) {
            if (i + j >= count)
                break;
            double_word sum = (double_word)a[i] * b[j] + out[i + j] + carry;
            out[i + j] = (uint64_t)sum;
            carry = (uint64_t)(sum >> 64);
        }
        if (i + b_count < count)
            out[i + b_count] = carry;
    }
}

// `width` bits, at most 63, from a public position. Bits past the last word are 0.
INLINE uint64_t words_bits(const uint64_t *a, int count, unsigned position, unsigned width) {
    unsigned index = position / 64, shift = position % 64;
    uint64_t bits = index < (unsigned)count ? a[index] >> shift : 0;
    if (shift + width > 64 && index + 1 < (unsigned)count)
        bits |= a[index + 1] << (64 - shift);
    return bits & (((uint64_t)1 << width) - 1);
}

// By 1 to 63 bits.
INLINE void words_shift_right(uint64_t *out, const uint64_t *a, unsigned bits, int count) {
    UNROLLED for (int i = 0; i < count; i++) out[i] =
        a[i] >> bits | (i + 1 < count ? a[i + 1] << (64 - bits) : 0);
}

INLINE uint64_t word_little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

typedef uint64_t unaligned_word __attribute__((aligned(1), may_alias));

INLINE void words_load(uint64_t *out, const uint8_t *bytes, int count) {
    UNROLLED for (int i = 0; i < count; i++) out[i] = word_little_endian(((const unaligned_word *)bytes)[i]);
}

INLINE void words_store(uint8_t *bytes, const uint64_t *a, int count) {
    UNROLLED for (int i = 0; i < count; i++)((unaligned_word *)bytes)[i] = word_little_endian(a[i]);
}

#endif
