/* Reading the counter, and the reference code that is timed beside every call. */
#ifndef CURVEBENCH_COUNTER_H
#define CURVEBENCH_COUNTER_H

#include <linux/perf_event.h>
#include <stdint.h>
#include <time.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Each round of a chain is CHAIN_ROUND dependent instructions. */
enum { CHAIN_ROUND = 32, SHORT_ROUNDS = 2, LONG_ROUNDS = 66 };

extern const volatile struct perf_event_mmap_page *counter_page; /* null: count ticks */
int open_hardware_counter(void);
void calibration_chain(uint64_t rounds);
void contention_probe(void);

ALWAYS_INLINE uint64_t nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#ifdef __x86_64__
/* The fences keep the timed code from overlapping the reading. */
ALWAYS_INLINE uint64_t read_counter(void) {
    uint32_t low = 0, high = 0;
    if (!counter_page) {
        __asm__ volatile("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
        return (uint64_t)high << 32 | low;
    }
    /* The protocol of perf_event_open(2): retry if the kernel moved the counter meanwhile. */
    for (;;) {
        uint32_t sequence = counter_page->lock, index = counter_page->index;
        int64_t count = counter_page->offset;
        if (index) {
            int unused_bits = 64 - counter_page->pmc_width;
            __asm__ volatile("lfence; rdpmc; lfence" : "=a"(low), "=d"(high) : "c"(index - 1) : "memory");
            count += (int64_t)(((uint64_t)high << 32 | low) << unused_bits) >> unused_bits;
        }
        if (counter_page->lock == sequence) {
            return (uint64_t)count;
        }
    }
}
#else
ALWAYS_INLINE uint64_t read_counter(void) {
    return nanoseconds(CLOCK_MONOTONIC_RAW);
}
#endif

#define TICKS(result, statement)                                                                             \
    do {                                                                                                     \
        uint64_t started = read_counter();                                                                   \
        statement;                                                                                           \
        (result) = read_counter() - started;                                                                 \
    } while (0)

#endif
