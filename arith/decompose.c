#include "decompose.h"

#include "rounding.h"

// The parts fit PART_WORDS words with their signs, so everything is computed modulo 2^(64 PART_WORDS).
void decompose(sub_scalars *out, const uint64_t k[SCALAR_WORDS]) {
    static const uint64_t basis[DIMENSION][DIMENSION][PART_WORDS] = LATTICE_BASIS, zero[PART_WORDS];
    uint64_t coefficient[DIMENSION][PART_WORDS];
    lattice_coefficients(coefficient, k);

    // The row ODD_ROW begins with an odd number: one more of it turns an even first part odd.
    uint64_t parity = k[0];
    UNROLLED for (int i = 0; i < DIMENSION; i++) parity ^= coefficient[i][0] & basis[i][0][0];
    uint64_t one_more[PART_WORDS] = {~parity & 1};
    words_add(coefficient[ODD_ROW], coefficient[ODD_ROW], one_more, PART_WORDS);

    for (int j = 0; j < DIMENSION; j++) {
        uint64_t part[PART_WORDS], term[PART_WORDS];
        UNROLLED for (int w = 0; w < PART_WORDS; w++) part[w] = j == 0 && w < SCALAR_WORDS ? k[w] : 0;
        UNROLLED for (int i = 0; i < DIMENSION; i++) {
            words_mul(term, PART_WORDS, coefficient[i], PART_WORDS, basis[i][j], PART_WORDS);
            words_sub(part, part, term, PART_WORDS);
        }
        out->negative[j] = part[PART_WORDS - 1] >> 63;
        words_sub(term, zero, part, PART_WORDS);
        words_select(out->magnitude[j], term, part, out->negative[j], PART_WORDS);
    }
}
