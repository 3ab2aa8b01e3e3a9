/* Usage: DRIVER SOCKET_DESCRIPTOR MEMORY_LIMIT_BYTES (0 for none). */
#include "driver.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum { OUTPUT_LIMIT = 1 << 20 };

static void limit(int resource, rlim_t value) {
    const struct rlimit both = {value, value};
    (void)setrlimit(resource, &both); /* refused only if the limit is lower already */
}

static void forbid_new_files(void) {
    if (!under_valgrind()) {
        limit(RLIMIT_NOFILE, 0);
    }
}

static void on_signal(int number, siginfo_t *info, void *context) {
    const char *name = running ? running->name : "the implementation";
    const char *verb = "reaches"; // NOLINT(clang-analyzer-deadcode.DeadStores): kept off x86-64
    int deliberate = 0;
    if (emulate_cpu_query(number, context)) {
        return;
    }
#ifdef __x86_64__
    const uint8_t *code = info->si_addr;
    verb = ((ucontext_t *)context)->uc_mcontext.gregs[REG_ERR] & 2 ? "writes" : "reads";
    deliberate = number == SIGILL && code && code[0] == 0x0f && code[1] == 0x0b; /* ud2 */
#endif
    if (number == SIGSEGV) {
        explain_fault(info->si_addr, verb);
    }
    if (number == SIGILL && !deliberate) {
        stop("illegal", "%s uses an instruction that this CPU lacks", name);
    }
    stop("crashed", "%s crashes: %s", name, strsignal(number));
}

/* Runs before any constructor, so that an implementation's own are confined too. */
static void confine(int count, char **arguments) {
    static char signal_stack[1 << 17];
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
    const stack_t stack = {.ss_sp = signal_stack, .ss_size = sizeof signal_stack};
    const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    if (count != 3) {
        _exit(2);
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    channel_open((int)strtol(arguments[1], NULL, 10));
    rlim_t memory = strtoull(arguments[2], NULL, 10);
    if (memory) {
        limit(RLIMIT_AS, memory);
    }
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_NPROC, 0);
    limit(RLIMIT_FSIZE, OUTPUT_LIMIT);
    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        sigaction(fatal[i], &action, NULL);
    }
}
__attribute__((section(".preinit_array"), used)) static void (*early)(int, char **) = confine;

/* describe -> NAME VALUE for each size, then the version */
static void serve_describe(void) {
    for (const Size *size = api_sizes; size->name; size++) {
        reply(" %s=%zu", size->name, size->value);
    }
    reply(" version=");
    for (const char *letter = api_version; *letter; letter++) {
        reply("%c", *letter > ' ' ? *letter : '_');
    }
}

static const struct {
    const char *name;
    void (*serve)(void);
    int opens_files;
} requests[] = {
    {"describe", serve_describe, 0},
    {"checksum", serve_checksum, 0},
    {"further", serve_further, 0},
    {"vector", serve_vector, 0},
    {"secret-test", serve_secret_test, 0},
    {"secret-vector", serve_secret_vector, 0},
    {"start-tracing", serve_start_tracing, 0},
    {"trace", serve_trace, 0},
    {"traced-sites", serve_traced_sites, 0},
    {"counters", serve_counters, 1},
    {"start-timing", serve_start_timing, 1},
    {"time", serve_time, 0},
    {"repeat", serve_repeat, 0},
};

int main(void) {
    int files_allowed = 1;
    while (next_request()) {
        const char *name = next_word();
        size_t i = 0;
        while (strcmp(requests[i].name, name) != 0) {
            if (++i == sizeof requests / sizeof *requests) {
                stop("error", "no request %s", name);
            }
        }
        if (files_allowed && !requests[i].opens_files) {
            forbid_new_files();
            files_allowed = 0;
        }
        requests[i].serve();
        send_reply();
    }
    return 0;
}
