/* Tells Valgrind's memcheck what is secret, and shows the code under it the real CPU. */
#include "driver.h"
#include <signal.h>
#include <ucontext.h>

int tracking_secrets;

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define RUNNING_ON_VALGRIND 0
#define VALGRIND_MAKE_MEM_UNDEFINED(bytes, length) ((void)(bytes), (length))
#define VALGRIND_MAKE_MEM_DEFINED(bytes, length) ((void)(bytes), (length))
#define VALGRIND_NON_SIMD_CALL1(function, value) ((void)(function), (value))
#endif

int under_valgrind(void) {
    return RUNNING_ON_VALGRIND != 0;
}

void mark_secret(const void *bytes, size_t length) {
    if (tracking_secrets) {
        (void)VALGRIND_MAKE_MEM_UNDEFINED(bytes, length);
    }
}

void mark_public(const void *bytes, size_t length) {
    if (tracking_secrets) {
        (void)VALGRIND_MAKE_MEM_DEFINED(bytes, length);
    }
}

void crypto_declassify(const void *bytes, unsigned long long length) {
    mark_public(bytes, length);
    trace_declassified(bytes, length);
}

#ifdef __x86_64__
/* Valgrind answers cpuid and xgetbv for a CPU of its own, so code that dispatches on them would
   be checked on another path than the timed one. The copy that it runs has ud2 for each cpuid and
   int3 for each xgetbv, and the signal handler asks the real CPU. */
uint32_t cpu_answer[4];
greg_t cpu_resume_address;
void resume_cpuid(void);
void resume_xgetbv(void);

static long ask_real_cpu(long thread, long is_cpuid) {
    uint32_t *word = cpu_answer;
    (void)thread;
    if (is_cpuid) {
        __asm__ volatile("cpuid" : "+a"(word[0]), "=b"(word[1]), "+c"(word[2]), "=d"(word[3]));
    } else {
        __asm__ volatile("xgetbv" : "=a"(word[0]), "=d"(word[3]) : "c"(word[2]));
    }
    return 0;
}

int emulate_cpu_query(int signal_number, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    const uint8_t *code = (const uint8_t *)registers[REG_RIP]; // NOLINT(performance-no-int-to-ptr)
    int is_cpuid = signal_number == SIGILL && code[0] == 0x0f && code[1] == 0x0b;
    if (!under_valgrind() || !(is_cpuid || signal_number == SIGTRAP)) {
        return 0;
    }
    cpu_answer[0] = (uint32_t)registers[REG_RAX];
    cpu_answer[2] = (uint32_t)registers[REG_RCX];
    (void)VALGRIND_MAKE_MEM_DEFINED(cpu_answer, sizeof cpu_answer);
    (void)VALGRIND_NON_SIMD_CALL1(ask_real_cpu, is_cpuid);
    cpu_resume_address = registers[REG_RIP] + 2; /* int3 has already advanced by one */
    registers[REG_RIP] = (greg_t)(is_cpuid ? resume_cpuid : resume_xgetbv);
    return 1;
}
#else
int emulate_cpu_query(int signal_number, void *context) {
    (void)signal_number;
    (void)context;
    return 0;
}
#endif
