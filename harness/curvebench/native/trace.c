/* Single-steps calls on the real CPU. The first call of a set is recorded and the others are compared with
   it; each instruction keeps the registers that ever differed there. check/stepping.py says which of them
   matter. */
#include "driver.h"

TraceRole tracing;

#ifdef __x86_64__
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { REGISTERS = 16, TRAP_FLAG = 0x100, BREAKPOINT = 0xcc, LONGEST_INSTRUCTION = 15, PAGE = 4096 };
enum { MAX_STEPS = 1 << 22, MAX_SITES = 1 << 18, SITES_IN_A_REPLY = 500 };

/* In the order of their encodings, which is that of the bits of a mask. */
static const int register_slots[REGISTERS] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                              REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                              REG_R12, REG_R13, REG_R14, REG_R15};

typedef struct {
    const uint8_t *code;
    uint64_t declassified; /* a hash of all that the call has made public so far */
    greg_t registers[REGISTERS];
} Step;

/* An instruction. It has a second site for when the calls have made different values public. */
typedef struct {
    uint8_t *code, saved_byte, parted, branched;
    uint16_t before, before_low_half, after;
} Site;

static Step *steps;
static Site *sites, *previous, *disarmed;
static size_t recorded, position;
static uint64_t declassified;
static uintptr_t load_address;
static int breakpoints_only, comparing;

static void *zeroed_memory(size_t size) {
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        stop("crashed", "no memory is left");
    }
    return memory;
}

static Site *site_at(uint8_t *code, int parted) {
    static size_t used;
    size_t slot = (uintptr_t)code * 0x9e3779b97f4a7c15U >> 40;
    while (sites[slot %= MAX_SITES].code && (sites[slot].code != code || sites[slot].parted != parted)) {
        slot++;
    }
    if (!sites[slot].code) {
        if (++used > MAX_SITES / 2) {
            stop("crashed", "it runs more than %d different instructions", MAX_SITES / 2);
        }
        sites[slot] = (Site){.code = code, .saved_byte = *code, .parted = (uint8_t)parted};
    }
    return &sites[slot];
}

static void record(uint8_t *code, const greg_t *registers) {
    if (recorded == MAX_STEPS) {
        stop("crashed", "a call takes more than %d instructions", MAX_STEPS);
    }
    Step *step = &steps[recorded++];
    *step = (Step){.code = site_at(code, 0)->code, .declassified = declassified};
    for (int i = 0; i < REGISTERS; i++) {
        step->registers[i] = registers[register_slots[i]];
    }
}

static void compare(uint8_t *code, const greg_t *registers) {
    const Step *step = &steps[position];
    if (position++ == recorded || step->code != code) {
        if (breakpoints_only) { /* Valgrind saw no secret branch, so a declassified value chose this path. */
            site_at(code, 1)->branched = 1;
        } else if (previous) {
            previous->branched = 1;
        }
        comparing = 0;
        return;
    }
    Site *site = site_at(code, step->declassified != declassified);
    uint16_t differing = 0;
    for (int i = 0; i < REGISTERS; i++) {
        uint64_t difference = (uint64_t)(step->registers[i] ^ registers[register_slots[i]]);
        differing |= (difference != 0) << i;
        site->before_low_half |= ((uint32_t)difference != 0) << i;
    }
    site->before |= differing;
    if (previous) {
        previous->after |= differing;
    }
    previous = site;
}

static void on_trap(int number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    int at_breakpoint = breakpoints_only && info->si_code != TRAP_TRACE;
    uint8_t *code = (uint8_t *)(registers[REG_RIP] -= at_breakpoint); // NOLINT(performance-no-int-to-ptr)
    (void)number;
    if (disarmed) {
        *disarmed->code = BREAKPOINT;
    }
    disarmed = at_breakpoint ? site_at(code, 0) : NULL;
    if (disarmed) { /* Step over the real instruction, to see its results too. */
        *code = disarmed->saved_byte;
        previous = NULL;
    }
    if (running && tracing == RECORDING) {
        record(code, registers);
    } else if (running && comparing) {
        compare(code, registers);
    }
    int goes_on = breakpoints_only ? at_breakpoint : running && (tracing == RECORDING || comparing);
    registers[REG_EFL] = (registers[REG_EFL] & ~TRAP_FLAG) | (goes_on ? TRAP_FLAG : 0);
}

void trace_enter(void) {
    recorded = tracing == RECORDING ? 0 : recorded;
    comparing = tracing == COMPARING;
    position = declassified = 0;
    previous = NULL;
    if (tracing && !breakpoints_only) {
        __asm__ volatile("int3" ::: "memory"); /* the handler sets the trap flag */
    }
}

void trace_declassified(const uint8_t *bytes, size_t length) {
    uint64_t hash = declassified;
    for (size_t i = 0; tracing && i < length; i++) {
        hash = (hash + bytes[i] + 1) * 0x100000001b3U;
    }
    declassified = hash;
}

static int note_load_address(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    load_address = program->dlpi_addr;
    return 1;
}

/* start-tracing COUNT ADDRESS...: with addresses, only those instructions of the program are stepped. */
void serve_start_tracing(void) {
    const struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    steps = zeroed_memory((MAX_STEPS + 1) * sizeof *steps);
    sites = zeroed_memory(MAX_SITES * sizeof *sites);
    dl_iterate_phdr(note_load_address, NULL);
    sigaction(SIGTRAP, &action, NULL);
    for (uint64_t count = next_number(); count > 0; count--) {
        uint8_t *code = (uint8_t *)(load_address + next_number()); // NOLINT(performance-no-int-to-ptr)
        if (mprotect(code - (uintptr_t)code % PAGE, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC)) {
            stop("crashed", "this host lets no program set a breakpoint in itself");
        }
        breakpoints_only = 1;
        *site_at(code, 0)->code = BREAKPOINT;
    }
}

/* traced-sites -> the next sites, each as ADDRESS:CODE:BEFORE:BEFORE_LOW_HALF:AFTER:BRANCHED:PARTED in hex */
void serve_traced_sites(void) {
    static size_t slot;
    for (int sent = 0; slot < MAX_SITES && sent < SITES_IN_A_REPLY; slot++) {
        const Site *site = &sites[slot];
        if (site->code) {
            reply(" %lx:%02x", (uintptr_t)site->code - load_address, site_at(site->code, 0)->saved_byte);
            for (int i = 1; i < LONGEST_INSTRUCTION; i++) {
                reply("%02x", site->code[i]);
            }
            reply(":%x:%x:%x:%x:%x", site->before, site->before_low_half, site->after, site->branched,
                  site->parted);
            sent++;
        }
    }
}
#else
void trace_enter(void) {}

void trace_declassified(const uint8_t *bytes, size_t length) {
    (void)bytes, (void)length;
}

void serve_start_tracing(void) {
    stop("crashed", "single-stepping needs x86-64");
}

void serve_traced_sites(void) {}
#endif
