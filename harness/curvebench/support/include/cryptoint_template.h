/* The constant-time integer functions, for one type. There is no include guard: crypto_intN.h and
 * crypto_uintN.h each set CRYPTOINT_BITS and CRYPTOINT_SIGNED and include this file, which unsets them.
 *
 * A _mask function returns 0 or all ones, a _01 function 0 or 1. Every one-bit value passes through an empty
 * assembly statement, so that the compiler cannot learn that it has two values and branch on it. */
#include <inttypes.h>

#define CRYPTOINT_PASTE_(a, b, c) a##b##c
#define CRYPTOINT_PASTE(a, b, c) CRYPTOINT_PASTE_(a, b, c)
#define CRYPTOINT_U CRYPTOINT_PASTE(uint, CRYPTOINT_BITS, _t)
#if CRYPTOINT_SIGNED
#define CRYPTOINT_T CRYPTOINT_PASTE(int, CRYPTOINT_BITS, _t)
#define CRYPTOINT(name) CRYPTOINT_PASTE(crypto_int, CRYPTOINT_BITS, _##name)
#else
#define CRYPTOINT_T CRYPTOINT_U
#define CRYPTOINT(name) CRYPTOINT_PASTE(crypto_uint, CRYPTOINT_BITS, _##name)
#endif
#define CRYPTOINT_INLINE __attribute__((unused)) static __inline__

CRYPTOINT_INLINE CRYPTOINT_U CRYPTOINT(opaque)(CRYPTOINT_U x) {
    __asm__("" : "+r"(x));
    return x;
}

/* Shifts by j modulo the width. The count may be secret, so it selects among shifts by constants. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, operators and parameter lists
#define CRYPTOINT_SHIFT(name, type, shift)                                                                   \
    CRYPTOINT_INLINE CRYPTOINT_T CRYPTOINT(name)(CRYPTOINT_T x, CRYPTOINT_T j) {                             \
        int k;                                                                                               \
        if (__builtin_constant_p(j))                                                                         \
            return (CRYPTOINT_T)((type)x shift(j & (CRYPTOINT_BITS - 1)));                                   \
        for (k = 0; (1 << k) < CRYPTOINT_BITS; k++) {                                                        \
            CRYPTOINT_T take = (CRYPTOINT_T)(0 - CRYPTOINT(opaque)((j >> k) & 1));                           \
            x ^= take & (x ^ (CRYPTOINT_T)((type)x shift(1 << k)));                                          \
        }                                                                                                    \
        return x;                                                                                            \
    }
CRYPTOINT_SHIFT(shlmod, CRYPTOINT_U, <<)
CRYPTOINT_SHIFT(shrmod, CRYPTOINT_T, >>)

/* Defines name_01 and name_mask from a word whose top bit is the answer. */
#define CRYPTOINT_TEST(name, parameters, word)                                                               \
    CRYPTOINT_INLINE CRYPTOINT_T CRYPTOINT(name##_01) parameters {                                           \
        return (CRYPTOINT_T)CRYPTOINT(opaque)(CRYPTOINT(opaque)((CRYPTOINT_U)(word)) >>                      \
                                              (CRYPTOINT_BITS - 1));                                         \
    }                                                                                                        \
    CRYPTOINT_INLINE CRYPTOINT_T CRYPTOINT(name##_mask) parameters {                                         \
        return (CRYPTOINT_T)(0 - CRYPTOINT(opaque)(CRYPTOINT(opaque)((CRYPTOINT_U)(word)) >>                 \
                                                   (CRYPTOINT_BITS - 1)));                                   \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define CRYPTOINT_TEST1(name, word) CRYPTOINT_TEST(name, (CRYPTOINT_T x), word)
#define CRYPTOINT_TEST2(name, word) CRYPTOINT_TEST(name, (CRYPTOINT_T x, CRYPTOINT_T y), word)

/* Words for the tests. Differences are unsigned, so that they wrap without -fwrapv. */
#define CRYPTOINT_MINUS(x, y) ((CRYPTOINT_U)(x) - (CRYPTOINT_U)(y))
#define CRYPTOINT_NONZERO(x) ((CRYPTOINT_U)(x) | CRYPTOINT_MINUS(0, x))
/* With equal top bits the difference has the answer; otherwise the top bit of x (signed) or y (unsigned). */
#define CRYPTOINT_SMALLER(x, y)                                                                              \
    ((CRYPTOINT_MINUS(x, y) & ~((x) ^ (y))) | (((x) ^ (y)) & (CRYPTOINT_SIGNED ? (x) : (y))))

CRYPTOINT_TEST1(topbit, x)
CRYPTOINT_TEST1(bottombit, (CRYPTOINT_U)x << (CRYPTOINT_BITS - 1))
CRYPTOINT_TEST1(nonzero, CRYPTOINT_NONZERO(x))
CRYPTOINT_TEST1(zero, ~CRYPTOINT_NONZERO(x))
#if CRYPTOINT_SIGNED
CRYPTOINT_TEST1(negative, x)
CRYPTOINT_TEST1(positive, CRYPTOINT_MINUS(0, x) & ~x)
#endif
CRYPTOINT_TEST2(unequal, CRYPTOINT_NONZERO(x ^ y))
CRYPTOINT_TEST2(equal, ~CRYPTOINT_NONZERO(x ^ y))
CRYPTOINT_TEST2(smaller, CRYPTOINT_SMALLER(x, y))
CRYPTOINT_TEST2(leq, ~CRYPTOINT_SMALLER(y, x))
CRYPTOINT_TEST2(bitmod, (CRYPTOINT_U)CRYPTOINT(shrmod)(x, y) << (CRYPTOINT_BITS - 1))

CRYPTOINT_INLINE void CRYPTOINT(minmax)(CRYPTOINT_T *low, CRYPTOINT_T *high) {
    CRYPTOINT_T x = *low, y = *high, swap = (x ^ y) & CRYPTOINT(smaller_mask)(y, x);
    *low = x ^ swap;
    *high = y ^ swap;
}

CRYPTOINT_INLINE CRYPTOINT_T CRYPTOINT(min)(CRYPTOINT_T x, CRYPTOINT_T y) {
    CRYPTOINT(minmax)(&x, &y);
    return x;
}

CRYPTOINT_INLINE CRYPTOINT_T CRYPTOINT(max)(CRYPTOINT_T x, CRYPTOINT_T y) {
    CRYPTOINT(minmax)(&x, &y);
    return y;
}

/* Defines a load and a store for one byte order; `swap` says whether it differs from the host's. */
#define CRYPTOINT_BYTES(load, store, swap)                                                                   \
    CRYPTOINT_INLINE CRYPTOINT_T CRYPTOINT(load)(const unsigned char *bytes) {                               \
        CRYPTOINT_U x;                                                                                       \
        __builtin_memcpy(&x, bytes, sizeof x);                                                               \
        return (CRYPTOINT_T)((swap) ? __builtin_bswap64(x) >> (64 - CRYPTOINT_BITS) : x);                    \
    }                                                                                                        \
    CRYPTOINT_INLINE void CRYPTOINT(store)(unsigned char *bytes, CRYPTOINT_T x) {                            \
        x = CRYPTOINT(load)((const unsigned char *)&x);                                                      \
        __builtin_memcpy(bytes, &x, sizeof x);                                                               \
    }
CRYPTOINT_BYTES(load, store, __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
CRYPTOINT_BYTES(load_bigendian, store_bigendian, __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__)

/* Sums in pairs, nibbles, then bytes. The builtin may use a table. */
CRYPTOINT_INLINE int CRYPTOINT(ones_num)(CRYPTOINT_T x) {
    uint64_t sums = (CRYPTOINT_U)x;
    sums -= (sums >> 1) & (UINT64_MAX / 3);
    sums = (sums & (UINT64_MAX / 5)) + ((sums >> 2) & (UINT64_MAX / 5));
    __asm__("" : "+r"(sums));
    sums = (sums + (sums >> 4)) & (UINT64_MAX / 17);
    return (int)((sums * (UINT64_MAX / 255)) >> 56);
}

CRYPTOINT_INLINE int CRYPTOINT(bottomzeros_num)(CRYPTOINT_T x) {
    return CRYPTOINT(ones_num)((CRYPTOINT_T)(CRYPTOINT_MINUS(x, 1) & ~x));
}

#undef CRYPTOINT
#undef CRYPTOINT_T
#undef CRYPTOINT_BITS
#undef CRYPTOINT_SIGNED
