// Birkner, Longa and Sica's multi-core multiplication: THREADS threads share the sub-scalars of a vartime
// build, each on its own chain of doublings. Prints its median time over that of the build's own single
// thread.
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "group.h"
#include "interleaved.h"
#include "multiply.h"
#include "program.h"

enum { TRIALS = 3001, SHARE = DIMENSION / THREADS };

// Threads spin, since waking one takes longer than its work. Each writes to a cache line of its own.
static struct {
    _Alignas(64) atomic_int number;
    sub_scalars parts;
    point base;
} job;
static struct {
    _Alignas(64) atomic_int number;
    projective sum;
} results[THREADS];
static int in_parallel;

static void do_share(int thread) {
    int first = thread * SHARE;
    point image = job.base, sum;
    if (first & 1)
        first_map(&image, &image);
#if DIMENSION >= 4
    if (first & 2)
        second_map(&image, &image);
#endif
    interleave_parts_vartime(&sum, &job.parts, first, SHARE, &image);
    projective *out = &results[thread].sum;
    out->y = sum.y;
    fe_mul(&out->x, &sum.x, &sum.z);
    fe_sqr(&out->z, &sum.z);
    fe_mul(&out->z, &out->z, &sum.z);
}

static void pin(int thread, const cpu_set_t *allowed) {
    cpu_set_t own;
    CPU_ZERO(&own);
    for (int cpu = 0, seen = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, allowed) && seen++ == thread)
            CPU_SET(cpu, &own);
    sched_setaffinity(0, sizeof own, &own);
}

static cpu_set_t allowed;

static void *work(void *argument) {
    int thread = *(int *)argument;
    pin(thread, &allowed);
    for (int number = 1; number <= TRIALS; number++) {
        while (atomic_load(&job.number) != number)
            __builtin_ia32_pause();
        do_share(thread);
        atomic_store(&results[thread].number, number);
    }
    return NULL;
}

void PREFIXED(__real_, multiply)(point *out, const uint64_t *k, const point *base);

void PREFIXED(__wrap_, multiply)(point *out, const uint64_t *k, const point *base) {
    if (!in_parallel) {
        PREFIXED(__real_, multiply)(out, k, base);
        return;
    }
    decompose(&job.parts, k);
    job.base = *base;
    int number = atomic_fetch_add(&job.number, 1) + 1;
    do_share(0);
    projective total = results[0].sum;
    for (int thread = 1; thread < THREADS; thread++) {
        while (atomic_load(&results[thread].number) != number)
            __builtin_ia32_pause();
        complete_add(&total, &total, &results[thread].sum);
    }
    out->z = total.z;
    fe_mul(&out->x, &total.x, &total.z);
    fe_sqr(&out->y, &total.z);
    fe_mul(&out->y, &out->y, &total.y);
}

static double timed_product(uint8_t out[GROUP_BYTES], const uint8_t *n, const element *p) {
    struct timespec start, end;
    element product;
    clock_gettime(CLOCK_MONOTONIC, &start);
    group_multiply(&product, n, p);
    clock_gettime(CLOCK_MONOTONIC, &end);
    group_encode(out, &product);
    return 1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
    static double ratios[TRIALS];
    static int numbers[] = {0, 1, 2, 3};
    element p = GROUP_GENERATOR;
    pthread_t worker;
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (int thread = 1; thread < THREADS; thread++)
        if (pthread_create(&worker, NULL, work, &numbers[thread]))
            return puts("cannot start a thread"), 1;
    pin(0, &allowed);
    for (int i = 0; i < TRIALS; i++) {
        uint8_t n[GROUP_SCALAR_BYTES], products[2][GROUP_BYTES];
        double times[2];
        randombytes(n, sizeof n);
        for (int turn = 0; turn < 2; turn++) {
            in_parallel = (i + turn) % 2;
            times[in_parallel] = timed_product(products[in_parallel], n, &p);
        }
        if (memcmp(products[0], products[1], GROUP_BYTES) != 0 || group_decode(&p, products[0]))
            return puts("the threads give a wrong product"), 1;
        ratios[i] = times[1] / times[0];
    }
    qsort(ratios, TRIALS, sizeof *ratios, ascending);
    printf("%f\n", ratios[TRIALS / 2]);
    return 0;
}
