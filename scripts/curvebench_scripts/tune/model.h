// Estimates the cycles of straight-line vector code: the spills and loads that allocate.py would add, and
// the time at which an out-of-order core would issue each operation.
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { REGISTERS = 16, MAX_VALUES = 8192, NEVER = INT16_MAX, NONE = -1, CYCLES = 256 };

// Mirrored by native.py. Values are numbered; those below `inputs` start in memory.
typedef struct {
    int16_t source[3], target, from_memory, commutes, fused, latency, pipes, micro_operations;
    int16_t written_at; // Its place in the written order.
    int16_t preloads;   // A bit for each source that is loaded into a register even if it need not be.
    int16_t next_use[3];
} operation;

typedef struct {
    int32_t dispatch_width, scheduler_size, load_ports, load_latency, forward_latency;
    float load_cost, store_cost; // What a crowded memory pipeline costs beyond its ports.
} core;

// The registers that pass from the end of the code to its start.
typedef struct {
    int32_t count, start[REGISTERS], end[REGISTERS];
} loop_edge;

typedef struct {
    int32_t ready, stored; // The cycle from which a register, and memory, has it; or NONE.
    int32_t next_use;
} value;

typedef struct {
    uint8_t pipes, loads, stores, issued;
} cycle;

typedef struct {
    int now, slots, waiting, held_count, held[REGISTERS];
    float memory_cost;
    cycle cycles[CYCLES];
    value values[MAX_VALUES];
} machine;

static inline cycle *at(machine *m, int time) {
    return &m->cycles[(unsigned)time % CYCLES];
}

static inline int later(int a, int b) {
    return a > b ? a : b;
}

static inline void next_cycle(machine *m) {
    m->waiting -= at(m, m->now)->issued;
    *at(m, m->now++ - CYCLES / 8) = (cycle){0};
    m->slots = 0;
}

static inline void dispatch(machine *m, const core *cpu, int micro_operations) {
    while (m->slots >= cpu->dispatch_width || m->waiting + micro_operations > cpu->scheduler_size)
        next_cycle(m);
    m->slots++;
    m->waiting += micro_operations;
}

// Loads go ahead of the vector operations that queue for the scheduler.
static inline int read_memory(machine *m, const core *cpu, int v) {
    int time = later(m->now - cpu->load_latency, m->values[v].stored);
    while (at(m, time)->loads >= cpu->load_ports)
        time++;
    at(m, time)->loads++;
    m->memory_cost += cpu->load_cost;
    return time + cpu->load_latency;
}

static inline int write_memory(machine *m, const core *cpu, int v) {
    dispatch(m, cpu, 1);
    int time = later(m->now, m->values[v].ready);
    while (at(m, time)->stores)
        time++;
    at(m, time)->stores = 1;
    at(m, time)->loads++;
    at(m, time)->issued++;
    m->memory_cost += cpu->store_cost;
    return time + cpu->forward_latency - cpu->load_latency;
}

static inline bool is_held(const machine *m, int v) {
    return m->values[v].ready != NONE;
}

static inline void release(machine *m, int v) {
    int i = 0;
    while (m->held[i] != v)
        i++;
    m->held[i] = m->held[--m->held_count];
    m->values[v].ready = NONE;
}

static inline void make_room(machine *m, const core *cpu, int position, const int16_t keep[3]) {
    if (m->held_count < REGISTERS)
        return;
    int victim = NONE, best = -1;
    for (int i = 0; i < REGISTERS; i++) {
        int v = m->held[i], merit = (m->values[v].next_use - position) << (m->values[v].stored != NONE);
        if (merit > best && v != keep[0] && v != keep[1] && v != keep[2])
            best = merit, victim = v;
    }
    if (m->values[victim].stored == NONE)
        m->values[victim].stored = later(0, write_memory(m, cpu, victim));
    release(m, victim);
}

static inline void hold(machine *m, int v, int ready) {
    m->held[m->held_count++] = v;
    m->values[v].ready = ready;
}

static inline void load(machine *m, const core *cpu, int position, const operation *op, int v) {
    if (is_held(m, v))
        return;
    make_room(m, cpu, position, op->source);
    dispatch(m, cpu, 0);
    hold(m, v, read_memory(m, cpu, v));
}

// Which sources a multiply-add overwrites and may read from memory.
static inline void choose_form(const machine *m, const operation *op, int *overwritten, int *folded) {
    int merit[3];
    for (int k = 0; k < 3; k++) {
        bool held = is_held(m, op->source[k]), dies = op->next_use[k] == NEVER;
        merit[k] = 4 * (held && dies) + 2 * !held + dies;
    }
    int b = merit[1] >= merit[0], a = !b;
    *overwritten = merit[2] >= merit[b] ? 2 : b;
    *folded = is_held(m, op->source[a]) ? 2 + b - *overwritten : a;
}

static inline void overwrite(machine *m, const core *cpu, int position, const operation *op, int k) {
    int v = op->source[k];
    if (is_held(m, v) &&
        (op->next_use[k] == NEVER || (m->values[v].stored != NONE && m->held_count == REGISTERS))) {
        release(m, v);
        return;
    }
    make_room(m, cpu, position, op->source);
    dispatch(m, cpu, 0);
}

static inline int issue(machine *m, const core *cpu, const operation *op, int ready) {
    dispatch(m, cpu, op->micro_operations);
    int time = later(ready, m->now);
    for (int i = 0; i < op->micro_operations; i++) {
        while (!(op->pipes & ~at(m, time)->pipes))
            time++;
        int free = op->pipes & ~at(m, time)->pipes, lone = free & 9; // Pipes 1 and 2 can do the most.
        free = lone ? lone : free;
        at(m, time)->pipes |= free & -free;
        at(m, time)->issued++;
    }
    return time;
}

// Returns the cycle in which the operation issues.
static inline int execute(machine *m, const core *cpu, int position, const operation *op) {
    static const int16_t nothing[3] = {NONE, NONE, NONE};
    int folded = op->from_memory, overwritten = NONE, ready = 0, count = 0;
    for (; count < 3 && op->source[count] != NONE; count++)
        if (op->preloads >> count & 1)
            load(m, cpu, position, op, op->source[count]);
    if (op->fused)
        choose_form(m, op, &overwritten, &folded);
    else if (op->commutes && is_held(m, op->source[0]))
        folded = 1;
    for (int k = 0; k < count; k++)
        if (k != folded && k != overwritten)
            load(m, cpu, position, op, op->source[k]);
    for (int k = 0; k < count; k++) {
        int v = op->source[k];
        ready = later(ready, is_held(m, v) ? m->values[v].ready : read_memory(m, cpu, v));
    }
    if (overwritten != NONE)
        overwrite(m, cpu, position, op, overwritten);
    int time = op->target == NONE ? write_memory(m, cpu, op->source[0]) : issue(m, cpu, op, ready);
    for (int k = 0; k < count; k++) {
        m->values[op->source[k]].next_use = op->next_use[k];
        if (op->next_use[k] == NEVER && is_held(m, op->source[k]))
            release(m, op->source[k]);
    }
    if (op->target != NONE) {
        make_room(m, cpu, position, nothing);
        hold(m, op->target, time + op->latency);
    }
    return time;
}

#endif
