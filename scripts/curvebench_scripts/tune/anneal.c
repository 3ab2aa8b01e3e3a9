// Simulated annealing on the order of instructions and on their loads, against the estimate of model.h.
// A window sweeps over the code, and a change in it is judged by when the code shortly after it issues.
#include <math.h>
#include <stddef.h>

#include "model.h"

enum { WINDOW = 48, HORIZON = 96, JUDGED = 48, TRIES = 150 };
static const float FINAL_TEMPERATURE = 0.02F;

// Mirrored by native.py.
typedef struct {
    core cpu;
    loop_edge edge;
    int32_t length, inputs, value_count;
    int32_t first, last, sweeps; // The region that may change, and how often the window passes over it.
    float temperature;           // In cycles. It falls to FINAL_TEMPERATURE.
    uint64_t random;
} problem;

void anneal(problem *task, operation *code);

static machine before_window, trial;
static int16_t first_use[MAX_VALUES], use_after_window[MAX_VALUES];

static int random_below(problem *task, int limit) {
    task->random = task->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((task->random >> 32) * (uint64_t)limit >> 32);
}

// On entry `use` has each value's first use from `end` on, and on return from `start` on.
static void link_uses(operation *code, int start, int end, int16_t *use) {
    for (int i = end - 1; i >= start; i--) {
        for (int k = 0; k < 3 && code[i].source[k] != NONE; k++)
            code[i].next_use[k] = use[code[i].source[k]];
        for (int k = 0; k < 3 && code[i].source[k] != NONE; k++)
            use[code[i].source[k]] = (int16_t)i;
    }
}

static void uses_from(const problem *task, operation *code, int start, int16_t *use) {
    for (int v = 0; v < task->value_count; v++)
        use[v] = NEVER;
    for (int i = 0; i < task->edge.count; i++)
        use[task->edge.end[i]] = (int16_t)task->length;
    link_uses(code, start, task->length, use);
}

static void start_turn(const problem *task, machine *m) {
    int ready[REGISTERS];
    for (int i = 0; i < task->edge.count; i++) {
        int v = task->edge.end[i];
        ready[i] = is_held(m, v) ? m->values[v].ready : read_memory(m, &task->cpu, v);
    }
    for (int v = 0; v < task->value_count; v++)
        m->values[v] = (value){NONE, v < task->inputs ? 0 : NONE, first_use[v]};
    m->held_count = 0;
    for (int i = 0; i < task->edge.count; i++)
        hold(m, task->edge.start[i], ready[i]);
}

// Runs `count` operations, around the loop if need be. Returns the cost up to there.
static float run(const problem *task, const operation *code, machine *m, int position, int count) {
    int issue_times = 0;
    for (; count > 0; count--) {
        int time = execute(m, &task->cpu, position, &code[position]);
        issue_times += count <= JUDGED ? time : 0;
        if (++position == task->length) {
            start_turn(task, m);
            position = 0;
        }
    }
    return (float)issue_times / JUDGED + m->memory_cost;
}

static float window_cost(const problem *task, operation *code, int start, int end) {
    static int16_t use[MAX_VALUES];
    memcpy(&trial, &before_window, offsetof(machine, values) + task->value_count * sizeof(value));
    memcpy(use, use_after_window, task->value_count * sizeof *use);
    link_uses(code, start, end, use);
    for (int i = start; i < end; i++) {
        for (int k = 0; k < 3 && code[i].source[k] != NONE; k++) {
            int v = code[i].source[k];
            trial.values[v].next_use = use[v];
            if (first_use[v] >= start)
                first_use[v] = use[v];
        }
    }
    return run(task, code, &trial, start, end - start + HORIZON);
}

static bool reads(const operation *user, const operation *producer) {
    int v = producer->target;
    return v != NONE && (user->source[0] == v || user->source[1] == v || user->source[2] == v);
}

// Moves an operation past its neighbours up to `to`, and drags along those that must keep their side of it.
static void drag(operation *code, int from, int to) {
    operation dragged[WINDOW] = {code[from]};
    int count = 1, step = to > from ? 1 : -1, place = from;
    for (int i = from + step; i != to + step; i += step) {
        bool follows = false;
        for (int j = 0; j < count; j++)
            follows |= step > 0 ? reads(&code[i], &dragged[j]) : reads(&dragged[j], &code[i]);
        if (follows) {
            dragged[count++] = code[i];
        } else {
            code[place] = code[i];
            place += step;
        }
    }
    for (int j = 0; j < count; j++, place += step)
        code[place] = dragged[j];
}

static void mutate(problem *task, operation *code, int start, int end) {
    int from = start + random_below(task, end - start), kind = random_below(task, 8);
    if (kind == 0) {
        code[from].preloads = (int16_t)(code[from].preloads ? 0 : 1 << random_below(task, 3));
        return;
    }
    int reach = kind < 3 ? 4 : kind < 6 ? 12 : WINDOW, low = later(start, from - reach);
    int high = from + reach < end ? from + reach + 1 : end;
    drag(code, from, low + random_below(task, high - low));
}

static void improve_window(problem *task, operation *code, int start, int end, float temperature) {
    operation accepted[WINDOW];
    size_t bytes = (end - start) * sizeof *code;
    uses_from(task, code, end, use_after_window);
    float cost = window_cost(task, code, start, end);
    memcpy(accepted, code + start, bytes);
    for (int i = 0; i < TRIES; i++) {
        mutate(task, code, start, end);
        if (!memcmp(accepted, code + start, bytes))
            continue;
        float new_cost = window_cost(task, code, start, end);
        if (new_cost <= cost - temperature * logf((float)(random_below(task, 65536) + 1) / 65536)) {
            cost = new_cost;
            memcpy(accepted, code + start, bytes);
        }
        memcpy(code + start, accepted, bytes);
    }
    uses_from(task, code, 0, first_use);
}

// Brings `before_window` from `position` on, now that the code there may have changed.
static void advance(const problem *task, operation *code, int position, int count) {
    static int16_t use[MAX_VALUES];
    uses_from(task, code, position, use);
    for (int v = 0; v < task->value_count; v++)
        before_window.values[v].next_use = use[v];
    run(task, code, &before_window, position, count);
}

void anneal(problem *task, operation *code) {
    for (int sweep = 0; sweep < task->sweeps; sweep++) {
        float cooling = powf(FINAL_TEMPERATURE / task->temperature, (float)sweep / (float)task->sweeps);
        memset(&before_window, 0, sizeof before_window);
        uses_from(task, code, 0, first_use);
        start_turn(task, &before_window);
        advance(task, code, 0, task->length + task->first);
        for (int start = task->first, step = 0; start < task->last - 1; start += step) {
            int end = start + WINDOW < task->last ? start + WINDOW : task->last;
            improve_window(task, code, start, end, task->temperature * cooling);
            step = 1 + random_below(task, WINDOW * 2 / 3);
            advance(task, code, start, step);
        }
    }
}
