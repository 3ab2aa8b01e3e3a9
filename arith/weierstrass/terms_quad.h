// The table entries of verify.c and their sum, with a point's coordinates in four lanes.
#ifndef TERMS_H
#define TERMS_H

#include "compress.h"
#include "wnaf_lanes.h"

// out[j count + i] = [2i + 1] map_j(P), for a compressed P. Returns 0, or -1 if that is invalid.
INLINE int key_terms_vartime(term *out, const uint8_t bytes[COMPRESSED_BYTES], int count) {
    affine key;
    if (group_decompress_vartime(&key, bytes))
        return -1;
    make_terms(out, &(point){key.x, key.y, {{1}}}, count);
#if DIMENSION >= 2
    for (int i = 0; i < count; i++)
        quad_first_map(&out[count + i], &out[i]);
#endif
#if DIMENSION >= 4
    for (int i = 0; i < 2 * count; i++)
        quad_second_map(&out[2 * count + i], &out[i]);
#endif
    return 0;
}

// Returns 0, or -1 for the identity.
INLINE int sum_terms_vartime(affine *out, const addition_plan *plan) {
    signed_sum total;
    projective sum;
    interleave_lanes_vartime(&total, plan);
    lanes_negate_if(&total.lanes, total.negative);
    lane_get(&sum.y, &total.lanes, 0);
    lane_get(&sum.x, &total.lanes, 1);
    lane_get(&sum.z, &total.lanes, 2);
    return projective_to_affine(out, &sum) ? -1 : 0;
}

#endif
