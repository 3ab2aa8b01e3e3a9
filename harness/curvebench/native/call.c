/* Calls an implementation on copies of the arguments, placed between canaries and guard pages. */
#include "driver.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 32, GUARD = 1 << 16 /* a multiple of every page size */ };

/* `size` usable bytes at `start`, with GUARD inaccessible ones on either side. */
typedef struct {
    uint8_t *start;
    size_t size;
} Arena;

/* An argument in its arena, and how many canary bytes fit on each side. */
typedef struct {
    uint8_t *bytes;
    size_t length, before, after;
} Placed;

Placement placement;
const Function *running;
static Arena arenas[MAX_PARAMETERS];
static uint8_t canary[MARGIN];

void resize(Buffer *buffer, size_t length) {
    if (length >= buffer->capacity) {
        free(buffer->bytes);
        buffer->capacity = (length / 64 + 1) * 64;
        buffer->bytes = aligned_alloc(64, buffer->capacity);
        if (!buffer->bytes) {
            stop("crashed", "no memory is left");
        }
        memset(buffer->bytes, 0, buffer->capacity);
    }
    buffer->length = length;
}

void assign(Buffer *buffer, const Buffer *source) {
    resize(buffer, source->length);
    memcpy(buffer->bytes, source->bytes, source->length);
}

int equal(const Buffer *left, const Buffer *right) {
    return left->length == right->length && memcmp(left->bytes, right->bytes, left->length) == 0;
}

size_t room_for(const Function *function, int output, Buffer *const *arguments) {
    size_t room = function->parameters[output].size;
    for (int i = 0; i < function->count && function->parameters[output].variable; i++) {
        if (function->parameters[i].variable && function->parameters[i].role != ROLE_OUT) {
            room += arguments[i]->length;
        }
    }
    return room;
}

void set_frame(Frame *frame, const Function *function, uint8_t *const *pointers, Buffer *const *arguments) {
    uint64_t *word = frame->words;
    memset(frame, 0, sizeof *frame);
    for (int i = 0; i < function->count; i++) {
        const Parameter *parameter = &function->parameters[i];
        *word++ = (uintptr_t)pointers[i];
        if (parameter->variable && parameter->role == ROLE_OUT) {
            frame->returned_length = arguments[i]->length;
            *word++ = (uintptr_t)&frame->returned_length;
        } else if (parameter->variable) {
            *word++ = arguments[i]->length;
        }
    }
}

static void reserve(Arena *arena, size_t size) {
    if (size <= arena->size) {
        return;
    }
    if (arena->start) {
        munmap(arena->start - GUARD, GUARD + arena->size + GUARD);
    }
    arena->size = (size / GUARD + 1) * GUARD;
    uint8_t *map = mmap(NULL, GUARD + arena->size + GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (map == MAP_FAILED || mprotect(map + GUARD, arena->size, PROT_READ | PROT_WRITE)) {
        stop("crashed", "no memory is left");
    }
    arena->start = map + GUARD;
}

static Placed place(Arena *arena, size_t length) {
    reserve(arena, 65 + length + MARGIN);
    Placed placed = {arena->start + 65, length, MARGIN, MARGIN};
    if (placement == BEFORE_GUARD_PAGE) {
        placed.bytes = arena->start + arena->size - length;
        placed.after = 0;
    } else if (placement == AFTER_GUARD_PAGE) {
        placed.bytes = arena->start;
        placed.before = 0;
    }
    memcpy(placed.bytes - placed.before, canary, placed.before);
    memcpy(placed.bytes + length, canary, placed.after);
    return placed;
}

void explain_fault(const void *address, const char *verb) {
    for (int i = 0; running && i < running->count; i++) {
        uintptr_t offset = (uintptr_t)address - (uintptr_t)arenas[i].start + GUARD;
        if (arenas[i].start && offset < GUARD + arenas[i].size + GUARD) {
            fail("%s %s %s of %s", running->name, verb, offset < GUARD ? "before the start" : "past the end",
                 running->parameters[i].name);
        }
    }
}

#ifdef __x86_64__
/* abi.S. Bit i of the upper half says that item i of `preserved` changed. */
uint64_t call_with_sentinels(Entry entry, const uint64_t *words);

static int enter(const Function *function, const uint64_t *words) {
    static const char *const preserved[] = {
        "rbx", "rbp", "r12", "r13", "r14", "r15", "rsp", "the direction flag", "MXCSR"};
    uint64_t result = call_with_sentinels((Entry)function->entry, words);
    mark_public(&result, sizeof result);
    if (result >> 32) {
        fail("%s does not preserve %s", function->name, preserved[__builtin_ctzll(result >> 32)]);
    }
    return (int)result;
}
#else
static int enter(const Function *function, const uint64_t *words) {
    int result = ((Entry)function->entry)(words[0], words[1], words[2], words[3], words[4], words[5]);
    mark_public(&result, sizeof result);
    return result;
}
#endif

static void check_canaries(const Function *function, int index, const Placed *placed) {
    const char *name = function->parameters[index].name;
    if (memcmp(placed->bytes - placed->before, canary, placed->before) != 0) {
        fail("%s writes before the start of %s", function->name, name);
    }
    if (memcmp(placed->bytes + placed->length, canary, placed->after) != 0) {
        fail("%s writes past the end of %s", function->name, name);
    }
}

static void collect(const Function *function, int index, Buffer *output, const uint8_t *written,
                    unsigned long long returned_length) {
    const Parameter *parameter = &function->parameters[index];
    if (parameter->variable && returned_length > output->length) {
        fail("%s returns a length of %llu for %s, which holds %zu bytes", function->name, returned_length,
             parameter->name, output->length);
    }
    memcpy(output->bytes, written, output->length);
    if (parameter->variable) {
        output->length = returned_length;
    }
}

/* Each output must already have its full length. */
int watched_call(const Function *function, Buffer *const *arguments, int overlap) {
    Placed placed[MAX_PARAMETERS];
    uint8_t *pointers[MAX_PARAMETERS] = {0};
    Frame frame;
    const int count = function->count;
    for (size_t i = 0; i < MARGIN; i++) {
        canary[i] = (uint8_t)(canary[i] * 5 + 2 * i + 167); /* changes with every call */
    }
    for (int i = 0; i < count; i++) {
        size_t length = arguments[i]->length;
        size_t shared = i == overlap && arguments[0]->length > length ? arguments[0]->length : length;
        placed[i] = place(&arenas[i], shared);
        pointers[i] = memcpy(placed[i].bytes, arguments[i]->bytes, length);
        if (function->parameters[i].role >= ROLE_SECRET) {
            mark_secret(pointers[i], length);
        }
    }
    if (overlap != NO_OVERLAP) {
        pointers[0] = pointers[overlap];
    }
    set_frame(&frame, function, pointers, arguments);
    running = function;
    trace_enter();
    int result = enter(function, frame.words);
    running = NULL;
    for (int i = count - 1; i >= 0; i--) {
        mark_public(placed[i].bytes, placed[i].length);
        check_canaries(function, i, &placed[i]);
        if (function->parameters[i].role == ROLE_OUT) {
            collect(function, i, arguments[i], pointers[i],
                    result ? arguments[i]->length : frame.returned_length);
        } else if (i != overlap && memcmp(placed[i].bytes, arguments[i]->bytes, arguments[i]->length) != 0) {
            fail("%s changes its input %s", function->name, function->parameters[i].name);
        }
    }
    return result;
}

void valid_call(const Function *function, Buffer *const *arguments) {
    for (int i = 0; i < function->count && function->parameters[i].role == ROLE_OUT; i++) {
        resize(arguments[i], room_for(function, i, arguments));
    }
    int result = watched_call(function, arguments, NO_OVERLAP);
    if (result) {
        fail("%s returns %d for valid inputs", function->name, result);
    }
}
