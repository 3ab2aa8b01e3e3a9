// Fixed-base multiplication on an Edwards curve. The four passes of the comb run at once, one in each lane.
#include "comb.h"
#include "comb_kernels.h"
#include "comb_table.h"
#include "multiply.h"

_Static_assert(COMB_SPACING == 4, "a pass for each lane");

// P - Q = -(-P + Q), so the kernel negates the sum and never the entry. A lane's sum is left with the sign
// of its last digit, `negative`, and a digit's top bit says whether that changes.
static void make_digits(lane_bits digits[COMB_BLOCKS], uint64_t negative[4], const uint64_t k[SCALAR_WORDS]) {
    comb_signs signs;
    comb_recode(&signs, k);
    for (int lane = 0; lane < 4; lane++) {
        negative[lane] = 0;
        UNROLLED for (int block = 0; block < COMB_BLOCKS; block++) {
            uint64_t negate, index = comb_digit(&negate, &signs, block, lane);
            uint64_t upper = (negate ^ negative[lane]) << 63 | index / 4 << (66 - COMB_TEETH);
            digits[block].word[lane] = upper | (index % 4 * 0x200000002 + 0x100000000);
            negative[lane] = negate;
        }
    }
}

void comb_multiply(point *out, const uint64_t k[SCALAR_WORDS]) {
    lane_bits digits[COMB_BLOCKS];
    uint64_t negative[4];
    four_points sums;
    make_digits(digits, negative, k);
    four_comb_start(&sums, comb_table[0], &digits[0]);
    for (int block = 1; block < COMB_BLOCKS; block++)
        four_comb_add(&sums, &sums, comb_table[block], &digits[block]);

    entry passes[4];
    for (int lane = 0; lane < 4; lane++) {
        point sum = {.h = {{1}}};
        lane_get(&sum.x, &sums.x, lane);
        lane_get(&sum.y, &sums.y, lane);
        lane_get(&sum.z, &sums.z, lane);
        lane_get(&sum.e, &sums.t, lane);
        entry_from_point(&passes[lane], &sum);
    }
    point_start(out, &passes[3], negative[3]);
    for (int lane = 2; lane >= 0; lane--) {
        point_double(out);
        point_add(out, &passes[lane], negative[lane]);
    }
}
