// Fixed-base multiplication.
#include "comb.h"

#include "comb_table.h"
#include "lookup.h"
#include "multiply.h"

INLINE uint64_t choose(comb_entry *out, const comb_signs *signs, int turn) {
    uint64_t negate;
    int block = turn % COMB_BLOCKS, pass = COMB_SPACING - 1 - turn / COMB_BLOCKS;
    uint64_t index = comb_digit(&negate, signs, block, pass);
    lookup(out, comb_table[block], sizeof *out, COMB_ENTRIES, index);
    return negate;
}

// Each entry is looked up one turn early, so that no addition waits for its table.
void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    enum { TURNS = COMB_BLOCKS * COMB_SPACING };
    _Alignas(64) comb_entry chosen[2];
    uint64_t negate[2];
    comb_signs signs;
    comb_recode(&signs, k);
    for (int next = 0; next <= TURNS; next++) {
        if (next < TURNS)
            negate[next % 2] = choose(&chosen[next % 2], &signs, next);
        int turn = next - 1;
        if (turn == 0)
            comb_start(out, &chosen[0], negate[0]);
        if (turn <= 0)
            continue;
        if (turn % COMB_BLOCKS == 0)
            point_double(out);
        comb_add(out, &chosen[turn % 2], negate[turn % 2]);
    }
}
