/* The hardware cycle counter, and code of known length to calibrate ticks where there is none. */
#include "counter.h"
#include "driver.h"
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REFERENCE_CODE __attribute__((noinline, aligned(64)))
#define TWICE(statement) statement statement
#define ROUND(statement) TWICE(TWICE(TWICE(TWICE(TWICE(statement)))))
/* Makes the compiler compute `value` in a register at this point, and forget what it knew. */
#define OPAQUE(value) __asm__ volatile("" : "+r"(value));

const volatile struct perf_event_mmap_page *counter_page;

int open_hardware_counter(void) {
#ifdef __x86_64__
    struct perf_event_attr event = {.type = PERF_TYPE_HARDWARE,
                                    .size = sizeof event,
                                    .config = PERF_COUNT_HW_CPU_CYCLES,
                                    .pinned = 1,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
    int descriptor = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    if (descriptor < 0) {
        return 0;
    }
    const struct perf_event_mmap_page *page =
        mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, descriptor, 0);
    if (page != MAP_FAILED && page->cap_user_rdpmc && page->index) {
        counter_page = page;
    }
#endif
    return counter_page != NULL;
}

/* Dependent multiplications: they leave most of the core idle, so a busy sibling thread hardly
   delays them. */
REFERENCE_CODE void calibration_chain(uint64_t rounds) {
    uint64_t value = 3;
    OPAQUE(value)
    while (rounds--) {
        ROUND(value *= value; OPAQUE(value))
    }
}

/* Dependent additions of a register, one cycle each, which give the latency of the above. */
REFERENCE_CODE static void unit_chain(uint64_t rounds) {
    uint64_t value = 3, step = 5;
    OPAQUE(step)
    while (rounds--) {
        ROUND(value += step; OPAQUE(value))
    }
}

/* Independent instructions that fill the core, and so slow down as soon as it is shared. */
REFERENCE_CODE void contention_probe(void) {
    uint64_t a = 1, b = 2, c = 3, d = 4, e = 5, step = 6;
    OPAQUE(step)
    for (int round = 0; round < 128; round++) {
        TWICE(TWICE(TWICE(a += step; OPAQUE(a) b += step; OPAQUE(b) c += step; OPAQUE(c) d += step;
                          OPAQUE(d) e += step; OPAQUE(e) __asm__ volatile("nop");)))
    }
}

/* counters TRY_RDPMC -> whether rdpmc works, the chains' length, and pairs of their readings */
void serve_counters(void) {
    enum { ROUNDS = 256, TRIALS = 200 };
    counter_page = NULL;
    int hardware = next_number() && open_hardware_counter();
    reply(" %d %d", hardware, ROUNDS * CHAIN_ROUND);
    for (int trial = 0; trial < TRIALS; trial++) {
        uint64_t multiplications = 0, additions = 0;
        TICKS(multiplications, calibration_chain(ROUNDS));
        TICKS(additions, unit_chain(ROUNDS));
        reply(" %llu %llu", (unsigned long long)multiplications, (unsigned long long)additions);
    }
}

/* cpucycles.h, for implementations that read the counter themselves. */
static long long read_cycles(void) {
    return (long long)read_counter();
}
long long (*cpucycles)(void) = read_cycles;
const char *cpucycles_implementation(void) {
    return "curvebench";
}
const char *cpucycles_version(void) {
    return "1";
}

long long cpucycles_persecond(void) {
    uint64_t began = nanoseconds(CLOCK_MONOTONIC), counted = 0;
    TICKS(counted, calibration_chain(1 << 14));
    return (long long)(1e9 * (double)counted / (double)(nanoseconds(CLOCK_MONOTONIC) - began));
}
