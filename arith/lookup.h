// Constant-time table lookup: every entry is read, and all but one are masked away.
#ifndef LOOKUP_H
#define LOOKUP_H

#include "word.h"

#ifdef __AVX2__
#define LOOKUP_VECTOR_BYTES 32
#else
#define LOOKUP_VECTOR_BYTES 16
#endif
#define LOOKUP_MAX_BYTES 512

typedef int32_t lookup_vector __attribute__((vector_size(LOOKUP_VECTOR_BYTES), aligned(8), may_alias));

// Keeps the compiler from seeing a choice in a mask.
INLINE lookup_vector lookup_opaque(lookup_vector mask) {
#ifdef __SSE2__
    __asm__("" : "+x"(mask));
#endif
    return mask;
}

// out = table[index]. `size` is a constant multiple of 32, at most LOOKUP_MAX_BYTES.
INLINE void lookup(void *out, const void *table, size_t size, int count, uint64_t index) {
    const size_t vectors = size / LOOKUP_VECTOR_BYTES;
    const lookup_vector zero = {0}, *entry = table;
    lookup_vector chosen[LOOKUP_MAX_BYTES / LOOKUP_VECTOR_BYTES], distance = zero + (int32_t)index;
    UNROLLED for (size_t j = 0; j < vectors; j++) chosen[j] = zero;
    _Pragma("GCC unroll 8") for (int i = 0; i < count; i++, entry += vectors, distance -= 1) {
        lookup_vector mask = lookup_opaque(distance == zero);
        UNROLLED for (size_t j = 0; j < vectors; j++) chosen[j] |= entry[j] & mask;
    }
    UNROLLED for (size_t j = 0; j < vectors; j++)((lookup_vector *)out)[j] = chosen[j];
}

#endif
