// Constant-time inversion by Bernstein and Yang's division steps, with delta starting at 1/2.
//
// A step maps (delta, f, g) to (1 - delta, g, (g - f)/2) if delta > 0 and g is odd, and otherwise to
// (1 + delta, f, (g + (g mod 2) f)/2). From (1/2, p, x), g is 0 and f is 1 or -1 after at most
// (45907 log2(p) + 26313)/19929 steps (Wuille's bound). The same maps on (d, e) = (0, 1) modulo p keep
// f = d x and g = e x, so that 1/x = d f.
#include "divstep.h"
#include "field.h"

// Right shifts of negative numbers are arithmetic in gcc and clang, and this file relies on that.
enum {
    RUN = 20, // Steps whose matrix fits in a word beside f or g.
    LIMB_BITS = 3 * RUN,
    LIMBS = (FP_BITS + 5) / LIMB_BITS + 1, // |d| and |e| grow by at most p a round, and so stay below 16p.
    ROUNDS = ((45907 * FP_BITS + 26313) / 19929 + LIMB_BITS - 1) / LIMB_BITS,
};
#define BIT(position) ((int64_t)1 << (position))
#define LIMB_MASK (BIT(LIMB_BITS) - 1)

// (f, g) -> (u f + v g, q f + r g), scaled up by 2 for each step. |u| + |v| and |q| + |r| are at most that
// scale.
typedef struct {
    int64_t u, v, q, r;
} matrix;

// Only the top limb is signed.
typedef struct {
    int64_t limb[LIMBS];
} integer;

// Splits low + 2^21 first + 2^42 second, where |low| < 2^20 and -2^20 <= first < 2^20.
INLINE void unpack(int64_t *first, int64_t *second, int64_t packed) {
    *second = (packed + BIT(41) + BIT(20)) >> 42;
    *first = (int64_t)((uint64_t)(packed + BIT(20)) << 22) >> 43;
}

// RUN steps depend only on the low RUN bits, so each row of the matrix rides above them in the same word.
// The matrix is negated, which gives the range that `unpack` needs. That only negates f, g, d and e alike.
INLINE matrix run(int64_t *zeta, uint64_t f, uint64_t g) {
    int64_t packed_f = (int64_t)(f % BIT(RUN)) - BIT(41), packed_g = (int64_t)(g % BIT(RUN)) - BIT(62);
    _Pragma("GCC unroll 20") for (int i = 0; i < RUN; i++) divstep(zeta, &packed_f, &packed_g);
    matrix m;
    unpack(&m.u, &m.v, packed_f);
    unpack(&m.q, &m.r, packed_g);
    return m;
}

// The matrix of LIMB_BITS steps, from the low limbs.
INLINE matrix round_matrix(int64_t *zeta, uint64_t f, uint64_t g) {
    matrix total = {1, 0, 0, 1};
    UNROLLED for (int i = 0; i < LIMB_BITS / RUN; i++) {
        matrix m = run(zeta, f, g);
        uint64_t next_f = (m.u * f + m.v * g) >> RUN;
        g = (m.q * f + m.r * g) >> RUN;
        f = next_f;
        total = (matrix){m.u * total.u + m.v * total.q, m.u * total.v + m.v * total.r,
                         m.q * total.u + m.r * total.q, m.q * total.v + m.r * total.r};
    }
    return total;
}

// out = (s a + t b + k p) / 2^LIMB_BITS, with the k below 2^LIMB_BITS that makes this exact; k = 0 if not
// `modular`.
INLINE void combine(integer *out, int64_t s, const integer *a, int64_t t, const integer *b, int modular) {
    signed_double_word sum = signed_product(s, a->limb[0]) + signed_product(t, b->limb[0]);
    int64_t k = modular ? (int64_t)((uint64_t)sum * FP_C_INVERSE & LIMB_MASK) : 0;
    sum = (sum - signed_product(k, FP_C)) >> LIMB_BITS;
    UNROLLED for (int i = 1; i < LIMBS; i++) {
        sum += signed_product(s, a->limb[i]) + signed_product(t, b->limb[i]);
        if (i == FP_BITS / LIMB_BITS)
            sum += (signed_double_word)k << FP_BITS % LIMB_BITS;
        out->limb[i - 1] = (int64_t)sum & LIMB_MASK;
        sum >>= LIMB_BITS;
    }
    out->limb[LIMBS - 1] = (int64_t)sum;
}

INLINE void transform(integer *a, integer *b, const matrix *m, int modular) {
    integer old_a = *a;
    combine(a, m->u, &old_a, m->v, b, modular);
    combine(b, m->q, &old_a, m->r, b, modular);
}

// The fully reduced words of sign * d, for |d| < 16p.
INLINE void reduce(uint64_t out[FP_WORDS], const integer *d, int64_t sign, const integer *p) {
    uint64_t words[FP_WORDS + 1] = {0};
    signed_double_word sum = 0;
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        sum += signed_product(sign, d->limb[i]) + signed_product(16, p->limb[i]);
        double_word placed = (double_word)(sum & LIMB_MASK) << LIMB_BITS * i % 64;
        words[LIMB_BITS * i / 64] |= (uint64_t)placed;
        words[LIMB_BITS * i / 64 + 1] |= (uint64_t)(placed >> 64);
        sum >>= LIMB_BITS;
    }
    fp_reduce(out, words, words[FP_WORDS]);
}

static void fp_invert(uint64_t x[FP_WORDS]) {
    integer p, g, d = {{0}}, e = {{1}};
    fp_reduce(x, x, 0);
    UNROLLED for (int i = 0; i < LIMBS; i++) {
        p.limb[i] =
            BIT(i == FP_BITS / LIMB_BITS ? FP_BITS % LIMB_BITS : LIMB_BITS) - (1 + (i == 0) * (FP_C - 1));
        g.limb[i] = (int64_t)words_bits(x, FP_WORDS, LIMB_BITS * i, LIMB_BITS);
    }
    integer f = p;
    int64_t zeta = -1;
    for (int i = 0; i < ROUNDS; i++) {
        matrix m = round_matrix(&zeta, f.limb[0], g.limb[0]);
        transform(&f, &g, &m, 0);
        transform(&d, &e, &m, 1);
    }
    reduce(x, &d, f.limb[LIMBS - 1] >> 63 | 1, &p);
}

void fe_invert(fe *out, const fe *a) {
#if FE_DEGREE == 1
    *out = *a;
    fp_invert(out->word);
#else
    fe conjugate, norm;
    fe_conj(&conjugate, a);
    fe_mul(&norm, a, &conjugate);
    fp_invert(norm.word);
    fe_mul(out, &conjugate, &norm);
#endif
}
