// Inverse square roots: one exponentiation in F_p, or two for an element of F_p(i).
//
// With p - 1 = 2^e q and q odd, w = a^((q - 1)/2) makes a w^2 a 2^e-th root of unity. So w is right up to a
// power of ROOT_OF_UNITY, which has order 2^e, or is i in F_p(i). The ROOT_CANDIDATES powers are tried in
// turn.
#include "root.h"

#include "root_kernels.h"

enum { LANES = 2 };

// out = a^(2^squarings) factor. The lanes take turns, so that the CPU overlaps their chains.
INLINE void raise_and_multiply(fe *out, const fe *a, int squarings, const fe *factor, int count) {
    fe power[LANES] = {a[0], a[count - 1]};
    for (; squarings >= 2; squarings -= 2)
        for (int i = 0; i < count; i++)
            real_fourth_power(&power[i]);
    for (int i = 0; i < count; i++) {
        if (squarings)
            real_square(&power[i]);
        real_product(&out[i], &power[i], &factor[i]);
    }
}

// out = a^((q - 1)/2) for real a. That exponent is ROOT_ONES ones, then the ROOT_TAIL_BITS bits of ROOT_TAIL.
static void real_power(fe *out, const fe *a, int count) {
    for (int i = 0; i < count; i++)
        out[i] = a[i];
    for (int bit = 30 - __builtin_clz(ROOT_ONES); bit >= 0; bit--) {
        raise_and_multiply(out, out, ROOT_ONES >> (bit + 1), out, count);
        if (ROOT_ONES >> bit & 1)
            raise_and_multiply(out, out, 1, a, count);
    }
    int pending = 0;
    for (int bit = ROOT_TAIL_BITS - 1; bit >= 0; bit--) {
        pending++;
        if (ROOT_TAIL >> bit & 1) {
            raise_and_multiply(out, out, pending, a, count);
            pending = 0;
        }
    }
    for (; pending; pending--)
        for (int i = 0; i < count; i++)
            real_square(&out[i]);
}

#if FE_DEGREE == 1
#define candidate_roots real_power
#else
// With m^2 = a conj(a), (a + m)^2 = a t for the real t = a + conj(a) + 2m. So 1/sqrt(a) is
// (conj(a) + m) / (m sqrt(t)). If a is real, t is 0 for one sign of m.
static void candidate_roots(fe *out, const fe *a, int count) {
    fe conjugate[LANES], norm[LANES] = {0}, t[LANES] = {0}, power[LANES], m, shifted;
    for (int i = 0; i < count; i++) {
        fe_conj(&conjugate[i], &a[i]);
        fe_mul(&norm[i], &a[i], &conjugate[i]);
    }
    real_power(power, norm, count);
    for (int i = 0; i < count; i++) {
        fe_mul(&m, &norm[i], &power[i]);
        fe_add(&shifted, &conjugate[i], &m);
        if (fe_is_zero(&shifted)) {
            fe_neg(&m, &m);
            fe_add(&shifted, &conjugate[i], &m);
        }
        fe_mul(&out[i], &shifted, &power[i]);
        fe_add(&t[i], &a[i], &m);
        fe_add(&t[i], &t[i], &shifted);
    }
    real_power(power, t, count);
    for (int i = 0; i < count; i++)
        fe_mul(&out[i], &out[i], &power[i]);
}
#endif

static int correct(fe *root, const fe *a) {
    static const fe one = {{1}}, unity = ROOT_OF_UNITY;
    for (int i = 0; i < ROOT_CANDIDATES; i++) {
        fe excess;
        fe_sqr(&excess, root);
        fe_mul(&excess, &excess, a);
        fe_sub(&excess, &excess, &one);
        if (fe_is_zero(&excess))
            return 0;
        fe_mul(root, root, &unity);
    }
    return -1;
}

int fe_inverse_roots_vartime(fe *out, const fe *a, int count) {
    int status = 0;
    candidate_roots(out, a, count);
    for (int i = 0; i < count; i++)
        status |= correct(&out[i], &a[i]);
    return status;
}
