// Times a vector kernel, whose running time does not depend on its operands, on zeros.
#include <stdint.h>
#include <x86intrin.h>

enum {
    TURNS = 32,
    OPERAND_BYTES = 1 << 15,
    STAGGER = 1024,
    PROBE_TURNS = 100,
    CHAIN_CYCLES = 30 * PROBE_TURNS,
    PROBE_INSTRUCTIONS = 60 * PROBE_TURNS
};

// A kernel ignores the arguments that it does not have.
typedef void kernel(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

void sample(double out[2], kernel *run, int pointers, int repeats, int in_place);
double dispatch_rate(void);

static double now(void) {
    _mm_lfence();
    return (double)__rdtsc();
}

static double ticks_per_cycle(void) {
    uint64_t chain = 3;
    double start = now();
    for (int i = 0; i < PROBE_TURNS; i++)
        __asm__ volatile(".rept 10\nimul %0,%0\n.endr" : "+r"(chain));
    return (now() - start) / CHAIN_CYCLES;
}

// Takes twice as long while the core's other thread is busy.
static double dispatch_ticks(void) {
    double start = now();
    for (int i = 0; i < PROBE_TURNS; i++)
        __asm__ volatile(".rept 59\nnop\n.endr");
    return now() - start;
}

// out[0] is the cycles of a turn, which waits for the one before it. out[1] is the instructions
// that the core could dispatch in a cycle, just before and after.
void sample(double out[2], kernel *run, int pointers, int repeats, int in_place) {
    static _Alignas(64) char operands[OPERAND_BYTES];
    uintptr_t argument[6];
    for (int i = 0; i < 6; i++)
        argument[i] = i < pointers ? (uintptr_t)operands + (uintptr_t)i * STAGGER : TURNS;
    if (!in_place)
        argument[1] = argument[0];
    double before = ticks_per_cycle(), crowding = dispatch_ticks(), start = 0;
    for (int is_warm = 0; is_warm < 2; is_warm++) {
        start = now();
        for (int call = 0; call < (repeats ? 1 : TURNS); call++)
            run(argument[0], argument[1], argument[2], argument[3], argument[4], argument[5]);
    }
    double ticks = now() - start;
    crowding += dispatch_ticks();
    double after = ticks_per_cycle(), scale = before < after ? before : after;
    out[0] = ticks / scale / TURNS;
    out[1] = 2 * PROBE_INSTRUCTIONS * scale / crowding;
}

// out[1] of `sample`, with no kernel.
double dispatch_rate(void) {
    double before = ticks_per_cycle(), crowding = dispatch_ticks(), after = ticks_per_cycle();
    return PROBE_INSTRUCTIONS * (before < after ? before : after) / crowding;
}
