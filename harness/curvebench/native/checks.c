/* The steps of SUPERCOP's checksum test, and the requests that check an implementation. */
#include "driver.h"
#include <string.h>

enum { CANARY_DRAWS = 2 /* for each guarded buffer */, TRAILER = 16 };

static Buffer filling; /* the first output, before the latest checked call */

/* A signer may not use the room that it leaves after the signed message. */
static void check_trailer(const Function *function, const Buffer *output) {
    size_t spare = filling.length - output->length;
    if (function->parameters[0].size && memcmp(output->bytes + output->length, filling.bytes + output->length,
                                               spare < TRAILER ? spare : TRAILER) != 0) {
        fail("%s writes past the length that it returns", function->name);
    }
}

void checked_call(const Function *function, Buffer *const *arguments) {
    int outputs = 0;
    for (; outputs < function->count && function->parameters[outputs].role == ROLE_OUT; outputs++) {
        draw_filling(arguments[outputs], room_for(function, outputs, arguments));
    }
    skip_canaries(CANARY_DRAWS * (function->count - outputs));
    assign(&filling, arguments[0]);
    valid_call(function, arguments);
    check_trailer(function, arguments[0]);
    for (int i = 0; i < outputs; i++) {
        absorb(arguments[i]);
    }
}

/* For a function with one output, straight after its checked call. */
void recheck(const Function *function, Buffer *const *arguments) {
    static Buffer again;
    Buffer *repeated[MAX_PARAMETERS];
    skip_canaries(2 * CANARY_DRAWS * function->count);
    if (tracking_secrets) {
        return; /* the same path again would only cost time */
    }
    memcpy(repeated, arguments, sizeof repeated);
    repeated[0] = &again;
    for (int input = 0; input < function->count; input++) {
        assign(&again, &filling);
        if (watched_call(function, repeated, input ? input : NO_OVERLAP) == 0 &&
            equal(&again, arguments[0])) {
            continue;
        }
        if (input) {
            fail("%s is wrong when %s overlaps %s", function->name, function->parameters[0].name,
                 function->parameters[input].name);
        }
        fail("%s gives another result for the same inputs", function->name);
    }
}

/* checksum LOOPS LONGEST -> the checksum */
void serve_checksum(void) {
    uint64_t loops = next_number(), longest = next_number();
    reset_streams();
    placement = MISALIGNED;
    while (loops--) {
        operation_test(longest);
    }
    reply_checksum();
}

static void test_every_placement(uint64_t loops, size_t longest) {
    reset_streams();
    for (uint64_t loop = 0; loop < loops; loop++) {
        placement = (Placement)(loop % PLACEMENTS);
        operation_test(longest);
    }
}

/* further LOOPS LONGEST -> the checksum, which the placement of buffers must not change */
void serve_further(void) {
    uint64_t loops = next_number();
    test_every_placement(loops, next_number());
    reply_checksum();
    for (placement = 0; placement < PLACEMENTS; placement++) {
        operation_further_checks();
    }
}

/* Replaces the inputs for which the request has bytes. */
static void read_inputs(const Function *function, Buffer *const *arguments) {
    for (int i = 0; i < function->count; i++) {
        const Parameter *parameter = &function->parameters[i];
        if (parameter->role != ROLE_OUT && next_bytes(arguments[i]) && !parameter->variable &&
            arguments[i]->length != parameter->size) {
            fail("%s has %zu bytes, but api.h says %zu", parameter->name, arguments[i]->length,
                 parameter->size);
        }
    }
}

static int call_on_junk(const Function *function, Buffer *const *arguments, int overlap) {
    resize(arguments[0], room_for(function, 0, arguments));
    memset(arguments[0]->bytes, 0xa5, arguments[0]->length);
    return watched_call(function, arguments, overlap);
}

/* What is wrong with one call on a vector, or null. `expected` is null if the output is free. */
static const char *vector_fault(const Function *function, Buffer *const *arguments, int overlap, int refused,
                                const Buffer *expected) {
    if ((call_on_junk(function, arguments, overlap) != 0) != refused) {
        return refused ? "accepts an invalid input" : "refuses a valid input";
    }
    if (!expected) {
        return NULL;
    }
    if (refused && arguments[0]->length > expected->length) {
        arguments[0]->length = expected->length;
    }
    if (equal(arguments[0], expected)) {
        return NULL;
    }
    return refused ? "does not clear its output" : "gives a wrong result";
}

static Buffer stored[MAX_PARAMETERS];
static Buffer *const vector[MAX_PARAMETERS] = {stored, stored + 1, stored + 2, stored + 3};

/* vector FUNCTION REFUSED OUTPUT INPUT... */
void serve_vector(void) {
    static Buffer output;
    const Function *function = next_function();
    int refused = next_number() != 0;
    const Buffer *expected = next_bytes(&output) ? &output : NULL;
    read_inputs(function, vector);
    for (placement = 0; placement < PLACEMENTS; placement++) {
        const char *fault = vector_fault(function, vector, NO_OVERLAP, refused, expected);
        if (fault) {
            fail("%s %s", function->name, fault);
        }
    }
    placement = MISALIGNED;
    for (int input = 1; input < function->count; input++) {
        const char *fault = vector_fault(function, vector, input, refused, expected);
        if (fault) {
            fail("%s %s when %s overlaps %s", function->name, fault, function->parameters[0].name,
                 function->parameters[input].name);
        }
    }
}

static void track_secrets(void) {
    if (!under_valgrind()) {
        stop("error", "the driver was built without valgrind/memcheck.h");
    }
    tracking_secrets = 1;
}

/* secret-test LOOPS LONGEST */
void serve_secret_test(void) {
    uint64_t loops = next_number();
    track_secrets();
    test_every_placement(loops, next_number());
}

/* secret-vector FUNCTION INPUT...: each input given as "-" is drawn at random. */
void serve_secret_vector(void) {
    const Function *function = next_function();
    track_secrets();
    quick_state |= 1;
    operation_inputs(function, 0, vector);
    read_inputs(function, vector);
    call_on_junk(function, vector, NO_OVERLAP);
}

enum { TRACED_MESSAGE_BYTES = 59 };

/* Odd trials complement the keys. Even ones draw new keys and, unless the inputs are given, other secrets. */
static void change_secrets(const Function *function, uint64_t trial, int inputs_given) {
    static Buffer fresh[MAX_PARAMETERS];
    operation_inputs(function, TRACED_MESSAGE_BYTES, BUFFERS(&fresh[0], &fresh[1], &fresh[2], &fresh[3]));
    for (int i = 0; i < function->count; i++) {
        Role role = function->parameters[i].role;
        if (trial % 2 == 0 && role >= (inputs_given ? ROLE_KEY : ROLE_SECRET)) {
            assign(vector[i], &fresh[i]);
        }
        for (size_t j = 0; trial % 2 && role == ROLE_KEY && j < vector[i]->length; j++) {
            vector[i]->bytes[j] ^= 0xff;
        }
    }
}

/* trace TRIALS VARY INPUTS_GIVEN FUNCTION [INPUT...]: without VARY every trial is the same, as a control. */
void serve_trace(void) {
    extern unsigned long long randombytes_calls;
    const uint64_t trials = next_number(), vary = next_number(), inputs_given = next_number();
    const Function *function = next_function();
    quick_state |= 1;
    operation_inputs(function, TRACED_MESSAGE_BYTES, vector);
    if (inputs_given) {
        read_inputs(function, vector);
    }
    /* One call first, so that whatever happens only once is over. */
    const unsigned long long earlier_calls = randombytes_calls;
    call_on_junk(function, vector, NO_OVERLAP);
    int has_secret = randombytes_calls != earlier_calls;
    for (int i = 0; i < function->count; i++) {
        has_secret |= function->parameters[i].role >= ROLE_SECRET;
    }
    const uint64_t first_state = quick_state;
    for (uint64_t trial = 0; has_secret && trial < trials; trial++) {
        if (!vary) {
            quick_state = first_state;
        } else if (trial > 0) {
            change_secrets(function, trial, (int)inputs_given);
        }
        tracing = trial ? COMPARING : RECORDING;
        call_on_junk(function, vector, NO_OVERLAP);
        tracing = NOT_TRACING;
    }
}
