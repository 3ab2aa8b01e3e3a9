/* One slice of timing: a run of calls on fresh inputs, with reference code between them. */
#include "counter.h"
#include "driver.h"
#include <alloca.h>
#include <sched.h>
#include <string.h>

enum { MAX_CALLS = 128, FEW_CALLS = 8, PAUSE_NANOSECONDS = 20000 };

typedef struct {
    Buffer storage[MAX_PARAMETERS];
    Buffer *arguments[MAX_PARAMETERS];
    Frame frame;
    uint64_t random_state; /* on entry, so that the call can be repeated */
    int result;
    uint64_t probe, empty, short_chain, long_chain, call; /* counter readings, in this order */
} Trial;

static Trial trials[MAX_CALLS + 1];
static size_t stack_shift;
static int reproducible;

/* start-timing CPU USE_RDPMC SEED REPRODUCIBLE -> how much longer the long chain is */
void serve_start_timing(void) {
    cpu_set_t cpus;
    uint64_t cpu = next_number();
    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    if (sched_setaffinity(0, sizeof cpus, &cpus)) {
        stop("error", "cannot run on CPU %d", (int)cpu);
    }
    if (next_number() && !open_hardware_counter()) {
        stop("error", "the hardware cycle counter is no longer available");
    }
    quick_state = next_number() | 1;
    reproducible = next_number() != 0;
    stack_shift = 16 * (1 + quick_word() % 256);
    reply(" %d", (LONG_ROUNDS - SHORT_ROUNDS) * CHAIN_ROUND);
}

static void prepare(Trial *trial, const Function *function, size_t message_bytes) {
    uint8_t *pointers[MAX_PARAMETERS];
    for (int i = 0; i < MAX_PARAMETERS; i++) {
        trial->arguments[i] = &trial->storage[i];
    }
    operation_inputs(function, message_bytes, trial->arguments);
    for (int i = 0; i < function->count; i++) {
        Buffer *buffer = trial->arguments[i];
        if (function->parameters[i].role == ROLE_OUT) {
            resize(buffer, room_for(function, i, trial->arguments));
            memset(buffer->bytes, 0, buffer->length);
        }
        pointers[i] = buffer->bytes;
    }
    set_frame(&trial->frame, function, pointers, trial->arguments);
}

__attribute__((noinline)) static void do_nothing(void) {
    __asm__ volatile("");
}

ALWAYS_INLINE void time_references(Trial *trial) {
    TICKS(trial->probe, contention_probe());
    TICKS(trial->empty, do_nothing());
    TICKS(trial->short_chain, calibration_chain(SHORT_ROUNDS));
    TICKS(trial->long_chain, calibration_chain(LONG_ROUNDS));
}

/* Calls so long that few fit a slice may all be preempted, so trimming cannot mend them: their
   ticks are cut by the share of time that the process was off the CPU. */
__attribute__((noinline)) static void time_calls(Entry entry, size_t count) {
    const int deduct_pauses = count <= FEW_CALLS && !counter_page;
    for (Trial *trial = trials; trial < trials + count; trial++) {
        const uint64_t *word = trial->frame.words;
        trial->random_state = quick_state;
        time_references(trial);
        uint64_t busy = deduct_pauses ? nanoseconds(CLOCK_THREAD_CPUTIME_ID) : 0;
        uint64_t elapsed = deduct_pauses ? nanoseconds(CLOCK_MONOTONIC_RAW) : 0;
        TICKS(trial->call, trial->result = entry(word[0], word[1], word[2], word[3], word[4], word[5]));
        if (deduct_pauses) {
            elapsed = nanoseconds(CLOCK_MONOTONIC_RAW) - elapsed;
            busy = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - busy;
            if (elapsed > busy + PAUSE_NANOSECONDS) {
                trial->call = (uint64_t)((double)trial->call * (double)busy / (double)elapsed);
            }
        }
    }
    time_references(&trials[count]);
}

/* Repeats a timed call the way that calls are checked, and requires the same outputs. */
static void verify(const Function *function, const Trial *trial) {
    static Buffer outputs[MAX_PARAMETERS];
    Buffer *arguments[MAX_PARAMETERS];
    uint64_t resumed = quick_state;
    memcpy(arguments, trial->arguments, sizeof arguments);
    for (int i = 0; i < function->count && function->parameters[i].role == ROLE_OUT; i++) {
        arguments[i] = &outputs[i];
        resize(&outputs[i], trial->storage[i].length);
        memset(outputs[i].bytes, 0, outputs[i].length);
    }
    quick_state = trial->random_state;
    valid_call(function, arguments);
    quick_state = resumed;
    for (int i = 0; i < function->count && function->parameters[i].role == ROLE_OUT; i++) {
        Buffer timed = trial->storage[i];
        if (function->parameters[i].variable) {
            timed.length = trial->frame.returned_length;
        }
        if (!equal(&timed, &outputs[i])) {
            fail("%s gives another result for the same inputs", function->name);
        }
    }
}

/* time FUNCTION MESSAGE_BYTES CALLS -> CPU nanoseconds spent, then five readings for each call,
   and five more that close the last call */
void serve_time(void) {
    uint64_t began = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    const Function *function = next_function();
    size_t message_bytes = next_number(), count = next_number();
    if (count < 1 || count > MAX_CALLS) {
        stop("error", "cannot time %zu calls at once", count);
    }
    for (size_t i = 0; i < count; i++) {
        prepare(&trials[i], function, message_bytes);
    }
    void *shift = alloca(stack_shift);
    __asm__ volatile("" : : "r"(shift) : "memory");
    running = function;
    time_calls((Entry)function->entry, count);
    running = NULL;
    for (size_t i = 0; i < count; i++) {
        if (trials[i].result) {
            fail("%s returns %d for valid inputs", function->name, trials[i].result);
        }
    }
    if (reproducible) {
        verify(function, &trials[quick_word() % count]);
    }
    reply(" %llu", (unsigned long long)(nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - began));
    for (const Trial *trial = trials; trial <= trials + count; trial++) {
        reply(" %lld %lld %lld %lld %lld", (long long)trial->probe, (long long)trial->empty,
              (long long)trial->short_chain, (long long)trial->long_chain, (long long)trial->call);
    }
}

/* repeat FUNCTION MESSAGE_BYTES MILLISECONDS -> the calls made. For a profiler, which sees the whole
   process: the calls go round as many inputs as can be made in a thousandth of the time. */
void serve_repeat(void) {
    const uint64_t began = nanoseconds(CLOCK_PROCESS_CPUTIME_ID);
    const Function *function = next_function();
    const size_t message_bytes = next_number();
    const uint64_t duration = next_number() * 1000000;
    size_t count = 0, calls = 0;
    do {
        prepare(&trials[count++], function, message_bytes);
    } while (count < MAX_CALLS && nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - began < duration / 1000);
    running = function;
    do {
        for (size_t i = 0; i < count; i++, calls++) {
            const uint64_t *word = trials[i].frame.words;
            if (((Entry)function->entry)(word[0], word[1], word[2], word[3], word[4], word[5])) {
                fail("%s refuses valid inputs", function->name);
            }
        }
    } while (nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - began < duration);
    running = NULL;
    reply(" %zu", calls);
}
