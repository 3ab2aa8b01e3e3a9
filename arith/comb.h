// The digits of a signed comb (Hamburg), in constant time.
//
// An odd integer is a sum of +-2^e over all COMB_BITS positions e. Block b, in pass s, takes the positions
// (b COMB_TEETH + t) COMB_SPACING + s. Its table holds those sums for s = 0 whose top tooth is positive.
#ifndef COMB_H
#define COMB_H

#include "scalar.h"

#define COMB_BITS (COMB_BLOCKS * COMB_TEETH * COMB_SPACING)
#define COMB_ENTRIES (1 << (COMB_TEETH - 1))

typedef struct {
    uint64_t word[SCALAR_WORDS + 1];
} comb_signs;

// Bit e is 1 where 2^e is added, for whichever of k mod r and (k mod r) - r is odd.
INLINE void comb_recode(comb_signs *out, const uint64_t k[SCALAR_WORDS]) {
    enum { WORDS = SCALAR_WORDS + 1 };
    uint64_t odd[WORDS] = {0}, less_r[WORDS], top[WORDS] = {0};
    scalar_reduce(odd, k, SCALAR_WORDS);
    words_sub(less_r, odd, group_order, WORDS);
    words_select(odd, odd, less_r, odd[0] & 1, WORDS);
    top[COMB_BITS / 64] = (uint64_t)1 << COMB_BITS % 64;
    words_add(odd, odd, top, WORDS);
    words_shift_right(out->word, odd, 1, WORDS);
}

// The index into the block's table, and whether to subtract that entry.
INLINE uint64_t comb_digit(uint64_t *negate, const comb_signs *signs, int block, int pass) {
    enum { WORDS = SCALAR_WORDS + 1, SPAN = (COMB_TEETH - 1) * COMB_SPACING + 1 };
    const int start = block * COMB_TEETH * COMB_SPACING + pass;
    uint64_t teeth = 0;
    UNROLLED for (int t = 0; t < COMB_TEETH; t++) {
        const int offset = t * COMB_SPACING; // One read serves all the teeth if they fit a word.
        uint64_t bits = SPAN < 64 ? words_bits(signs->word, WORDS, start, SPAN % 64) >> offset % 64
                                  : words_bits(signs->word, WORDS, start + offset, 1);
        teeth |= (bits & 1) << t;
    }
    *negate = 1 ^ teeth >> (COMB_TEETH - 1);
    return (teeth ^ -*negate) % COMB_ENTRIES;
}

#endif
