/* Usage: steps OFFSET OUTPUT PROGRAM [ARGUMENT...]. Runs the program, and single-steps its first call of
   the function that lies OFFSET bytes from its entry point. OUTPUT gets a Step for each instruction. */
#define _GNU_SOURCE
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_STEPS = 1 << 23 };

/* Mirrored by bound.py. The registers are in the order of their encodings, as the instruction finds them. */
typedef struct {
    uint8_t code[16];
    uint64_t address, registers[16];
} Step;

static pid_t child;

static void require(int succeeded, const char *action) {
    if (!succeeded) {
        err(1, "cannot %s", action);
    }
}

static int open_child(const char *name, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", child, name);
    int descriptor = open(path, flags);
    require(descriptor >= 0, "open the program's files in /proc");
    return descriptor;
}

static uint64_t entry_point(void) {
    Elf64_auxv_t item = {0};
    for (int items = open_child("auxv", O_RDONLY); item.a_type != AT_ENTRY;) {
        require(read(items, &item, sizeof item) == sizeof item, "find the entry point");
    }
    return item.a_un.a_val;
}

static struct user_regs_struct next_trap(void) {
    struct user_regs_struct registers;
    int status;
    if (waitpid(child, &status, 0) < 0 || !WIFSTOPPED(status) || WSTOPSIG(status) != SIGTRAP) {
        errx(1, "the program ended or crashed before the call returned");
    }
    require(!ptrace(PTRACE_GETREGS, child, NULL, &registers), "read registers");
    return registers;
}

static struct user_regs_struct run_to(int memory, off_t address) {
    uint8_t original, breakpoint = 0xcc;
    require(pread(memory, &original, 1, address) == 1 && pwrite(memory, &breakpoint, 1, address) == 1 &&
                !ptrace(PTRACE_CONT, child, NULL, NULL),
            "set a breakpoint");
    struct user_regs_struct registers = next_trap();
    registers.rip--;
    require(pwrite(memory, &original, 1, address) == 1 && !ptrace(PTRACE_SETREGS, child, NULL, &registers),
            "remove the breakpoint");
    return registers;
}

/* Stepping is quickest when the two processes take turns on one CPU. */
static void share_a_cpu(void) {
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(sched_getcpu(), &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
    sched_setaffinity(child, sizeof cpus, &cpus);
}

static void record_call(int memory, struct user_regs_struct r, FILE *output) {
    const uint64_t stack = r.rsp;
    uint64_t caller;
    require(pread(memory, &caller, sizeof caller, (off_t)stack) == sizeof caller, "read the stack");
    for (int count = 0; r.rip != caller || r.rsp <= stack; count++, r = next_trap()) {
        Step step = {.address = r.rip,
                     .registers = {r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8, r.r9, r.r10,
                                   r.r11, r.r12, r.r13, r.r14, r.r15}};
        if (count == MAX_STEPS) {
            errx(1, "the call takes more than %d instructions", MAX_STEPS);
        }
        require(pread(memory, step.code, sizeof step.code, (off_t)r.rip) > 0, "read code");
        require(fwrite(&step, sizeof step, 1, output) == 1, "write the steps");
        require(!ptrace(PTRACE_SINGLESTEP, child, NULL, NULL), "single-step");
    }
    require(!fclose(output), "write the steps");
}

int main(int count, char **arguments) {
    if (count < 4) {
        errx(2, "usage: steps OFFSET OUTPUT PROGRAM [ARGUMENT...]");
    }
    require((child = fork()) >= 0, "fork");
    if (!child) {
        setenv("LD_BIND_NOW", "1", 1); /* A first call then does no more than a later one. */
        require(!ptrace(PTRACE_TRACEME, 0, NULL, NULL), "use ptrace");
        execv(arguments[3], arguments + 3);
        err(1, "cannot run %s", arguments[3]);
    }
    next_trap();
    require(!ptrace(PTRACE_SETOPTIONS, child, NULL, PTRACE_O_EXITKILL), "use ptrace");
    FILE *output = fopen(arguments[2], "wb");
    require(output != NULL, "write the steps");
    int memory = open_child("mem", O_RDWR), status;
    struct user_regs_struct registers = run_to(memory, (off_t)entry_point() + atol(arguments[1]));
    share_a_cpu();
    record_call(memory, registers, output);
    require(!ptrace(PTRACE_DETACH, child, NULL, NULL) && waitpid(child, &status, 0) > 0,
            "let the program go");
    return status != 0;
}
