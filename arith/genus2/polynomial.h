// Short polynomials for Cantor's algorithm. Nothing here is constant-time.
#ifndef POLYNOMIAL_H
#define POLYNOMIAL_H

#include "field.h"

// In genus 2 no intermediate result has a degree above 6.
enum { POLYNOMIAL_TERMS = 7 };

// Zero has degree -1. The coefficients above the degree are zero.
typedef struct {
    int degree;
    fe coefficient[POLYNOMIAL_TERMS];
} polynomial;

static const polynomial polynomial_zero = {-1, {{{0}}}}, polynomial_one = {0, {{{1}}}};

static inline polynomial trimmed(polynomial a) {
    while (a.degree >= 0 && fe_is_zero(&a.coefficient[a.degree]))
        a.degree--;
    return a;
}

static inline polynomial termwise(void (*operation)(fe *, const fe *, const fe *), polynomial a,
                                  polynomial b) {
    a.degree = a.degree > b.degree ? a.degree : b.degree;
    for (int i = 0; i <= b.degree; i++)
        operation(&a.coefficient[i], &a.coefficient[i], &b.coefficient[i]);
    return trimmed(a);
}

static inline polynomial plus(polynomial a, polynomial b) {
    return termwise(fe_add, a, b);
}

static inline polynomial minus(polynomial a, polynomial b) {
    return termwise(fe_sub, a, b);
}

static inline polynomial times(polynomial a, polynomial b) {
    polynomial product = polynomial_zero;
    for (int i = 0; i <= a.degree; i++) {
        for (int j = 0; j <= b.degree; j++) {
            fe term;
            fe_mul(&term, &a.coefficient[i], &b.coefficient[j]);
            fe_add(&product.coefficient[i + j], &product.coefficient[i + j], &term);
            product.degree = i + j;
        }
    }
    return product;
}

// The constant that makes a monic. a is not zero.
static inline polynomial leading_inverse(polynomial a) {
    polynomial inverse = polynomial_one;
    fe excess;
    fe_sub(&excess, &a.coefficient[a.degree], &inverse.coefficient[0]);
    if (!fe_is_zero(&excess))
        fe_invert(&inverse.coefficient[0], &a.coefficient[a.degree]);
    return inverse;
}

// The quotient by a monic divisor. The remainder replaces the dividend.
static inline polynomial divide(polynomial *dividend, polynomial divisor) {
    polynomial quotient = polynomial_zero;
    while (dividend->degree >= divisor.degree) {
        polynomial term = polynomial_zero;
        term.degree = dividend->degree - divisor.degree;
        term.coefficient[term.degree] = dividend->coefficient[dividend->degree];
        quotient = plus(quotient, term);
        *dividend = minus(*dividend, times(term, divisor));
    }
    return quotient;
}

static inline polynomial over(polynomial a, polynomial monic) {
    return divide(&a, monic);
}

static inline polynomial modulo(polynomial a, polynomial monic) {
    divide(&a, monic);
    return a;
}

// value = first a + second b, for some a and b.
typedef struct {
    polynomial value, first, second;
} combination;

// The monic greatest common divisor of a monic a and any b.
static inline combination common_divisor_vartime(polynomial a, polynomial b) {
    combination last = {a, polynomial_one, polynomial_zero}, next = {b, polynomial_zero, polynomial_one};
    while (next.value.degree >= 0 && last.value.degree > 0) {
        polynomial scale = leading_inverse(next.value);
        combination monic = {times(next.value, scale), times(next.first, scale), times(next.second, scale)};
        polynomial quotient = divide(&last.value, monic.value);
        next = (combination){last.value, minus(last.first, times(quotient, monic.first)),
                             minus(last.second, times(quotient, monic.second))};
        last = monic;
    }
    return last;
}

#endif
