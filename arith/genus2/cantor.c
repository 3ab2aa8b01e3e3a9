// Cantor's algorithm.
#include "cantor.h"

#include "polynomial.h"

static void unpack(polynomial *u, polynomial *v, const divisor *d) {
    *u = *v = polynomial_zero;
    for (int i = 0; i < d->degree; i++) {
        u->coefficient[i] = d->u[i];
        v->coefficient[i] = d->v[i];
    }
    u->coefficient[d->degree] = polynomial_one.coefficient[0];
    u->degree = v->degree = d->degree;
    *v = trimmed(*v);
}

void divisor_add_vartime(divisor *total, const divisor *term) {
    static const polynomial f = {5, CURVE_POLYNOMIAL};
    polynomial u1, v1, u2, v2;
    unpack(&u1, &v1, total);
    unpack(&u2, &v2, term);

    // Compose. d is the greatest common divisor of u1, u2 and v1 + v2.
    combination common = common_divisor_vartime(u1, u2);
    combination d = common_divisor_vartime(common.value, plus(v1, v2));
    polynomial u = over(times(u1, u2), times(d.value, d.value));
    polynomial v = plus(times(common.first, times(u1, v2)), times(common.second, times(u2, v1)));
    v = plus(times(d.first, v), times(d.second, plus(times(v1, v2), f)));
    v = modulo(over(v, d.value), u);

    // Reduce. In genus 2 one round is enough.
    if (u.degree > 2) {
        u = over(minus(f, times(v, v)), u);
        u = times(u, leading_inverse(u));
        v = minus(polynomial_zero, modulo(v, u));
    }
    *total = (divisor){u.degree, {u.coefficient[0], u.coefficient[1]}, {v.coefficient[0], v.coefficient[1]}};
}

void divisor_multiply_vartime(divisor *d, const uint64_t k[SCALAR_WORDS]) {
    divisor total = {0};
    for (int position = 64 * SCALAR_WORDS - 1; position >= 0; position--) {
        if (total.degree > 0)
            divisor_add_vartime(&total, &total);
        if (words_bits(k, SCALAR_WORDS, position, 1))
            divisor_add_vartime(&total, d);
    }
    *d = total;
}
