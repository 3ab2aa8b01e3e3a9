// Square roots of public elements.
#ifndef ROOT_H
#define ROOT_H

#include "field.h"

// out[i] = 1/sqrt(a[i]), of either sign, for 1 or 2 elements: two side by side take less time than in turn.
// Returns 0, or -1 unless each is a square other than 0. sqrt(u/v) is u/sqrt(uv). `out` does not overlap `a`.
#define fe_inverse_roots_vartime CRYPTO_NAMESPACE(fe_inverse_roots_vartime)
int fe_inverse_roots_vartime(fe *out, const fe *a, int count);

// The parity of the first part that is not zero, which tells a from -a. In constant time.
INLINE uint64_t fe_is_odd(const fe *a) {
    fe reduced;
    fe_canonical(&reduced, a);
    return (reduced.word[0] | (words_are_zero(reduced.word, FP_WORDS) & reduced.word[FE_WORDS - FP_WORDS])) &
           1;
}

#endif
