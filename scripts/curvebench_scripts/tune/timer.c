// Times a four-lane kernel, whose running time does not depend on its operands, on zeros.
#include <stdint.h>
#include <x86intrin.h>

enum { TURNS = 64, OPERAND_BYTES = 1 << 15, STAGGER = 1024 };

// A kernel ignores the arguments that it does not have.
typedef void kernel(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

uint64_t ticks(kernel *run, int pointers, int repeats);

// Each turn waits for the one before it, as in a scalar multiplication.
uint64_t ticks(kernel *run, int pointers, int repeats) {
    static _Alignas(64) char operands[OPERAND_BYTES];
    uintptr_t argument[6];
    for (int i = 0; i < 6; i++)
        argument[i] = i < pointers ? (uintptr_t)operands + (uintptr_t)i * STAGGER : TURNS;
    if (!repeats)
        argument[1] = argument[0];
    uint64_t start = 0;
    for (int is_warm = 0; is_warm < 2; is_warm++) {
        start = __rdtsc();
        for (int call = 0; call < (repeats ? 1 : TURNS); call++)
            run(argument[0], argument[1], argument[2], argument[3], argument[4], argument[5]);
    }
    return __rdtsc() - start;
}
