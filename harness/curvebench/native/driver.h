/* The driver: the program around one implementation. It serves one-line requests on a socket. */
#ifndef CURVEBENCH_DRIVER_H
#define CURVEBENCH_DRIVER_H

#include "function.h"
#include <stdint.h>

/* From the glue. Both lists end with a null entry. */
extern const Function *const api_functions[];
extern const Size api_sizes[];
extern const char api_version[];

/* A growable byte string; all zeros is the empty one. */
typedef struct {
    uint8_t *bytes;
    size_t length, capacity;
} Buffer;

#define BUFFERS(...) ((Buffer *const[MAX_PARAMETERS]){__VA_ARGS__})

/* From the operation's file. */
void operation_test(size_t longest); /* one loop of SUPERCOP's checksum test */
void operation_further_checks(void); /* whatever else can be required of any primitive */
/* Sets the inputs among `arguments` to valid ones that were never used before. */
void operation_inputs(const Function *function, size_t message_bytes, Buffer *const *arguments);

/* channel.c: requests and replies. */
void channel_open(int descriptor);
int next_request(void);
const char *next_word(void);
uint64_t next_number(void);
int next_bytes(Buffer *buffer); /* 0, leaving the buffer alone, for the word "-" */
const Function *next_function(void);
void reply(const char *format, ...) __attribute__((format(printf, 1, 2)));
void send_reply(void);
_Noreturn void stop(const char *kind, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define fail(...) stop("failed", __VA_ARGS__)

/* streams.c: SUPERCOP's generators and checksum, and a quick generator for everything else. */
void reset_streams(void);
void draw_input(Buffer *buffer, size_t length);
uint64_t draw_word(void);
void damage(Buffer *buffer);
void draw_filling(Buffer *buffer, size_t length);
void skip_canaries(int draws);
void absorb(const Buffer *buffer);
void reply_checksum(void);
extern uint64_t quick_state; /* while nonzero, randombytes comes from the quick generator */
uint64_t quick_word(void);
void draw_quick(Buffer *buffer, size_t length);

/* call.c: one call, watched. */
typedef enum { MISALIGNED, BEFORE_GUARD_PAGE, AFTER_GUARD_PAGE, PLACEMENTS } Placement;
enum { NO_OVERLAP = -1, MAX_WORDS = 6 };
typedef int (*Entry)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);
/* The machine words of a call, and the length that a variable output is returned in. */
typedef struct {
    uint64_t words[MAX_WORDS];
    unsigned long long returned_length;
} Frame;
extern Placement placement;
extern const Function *running;
void resize(Buffer *buffer, size_t length);
void assign(Buffer *buffer, const Buffer *source);
int equal(const Buffer *left, const Buffer *right);
size_t room_for(const Function *function, int output, Buffer *const *arguments);
void set_frame(Frame *frame, const Function *function, uint8_t *const *pointers, Buffer *const *arguments);
/* Calls with the output on top of input number `overlap`. Fails on any breach of the calling
   convention or of a buffer's bounds, and otherwise gives the function's return value. */
int watched_call(const Function *function, Buffer *const *arguments, int overlap);
void valid_call(const Function *function, Buffer *const *arguments); /* must return 0 */
void explain_fault(const void *address, const char *verb);           /* returns if it hit no guard page */

/* checks.c: the steps of SUPERCOP's test, and the requests that check. */
void checked_call(const Function *function, Buffer *const *arguments);
void recheck(const Function *function, Buffer *const *arguments);
void serve_checksum(void);
void serve_further(void);
void serve_vector(void);
void serve_secret_test(void);
void serve_secret_vector(void);
void serve_trace(void);

/* secrets.c: Valgrind. */
extern int tracking_secrets;
int under_valgrind(void);
void mark_secret(const void *bytes, size_t length);
void mark_public(const void *bytes, size_t length);
int emulate_cpu_query(int signal_number, void *context);

/* trace.c: single-stepping. */
typedef enum { NOT_TRACING, RECORDING, COMPARING } TraceRole;
extern TraceRole tracing;
void trace_enter(void); /* stepping lasts as long as `running` is set */
void trace_declassified(const uint8_t *bytes, size_t length);
void serve_start_tracing(void);
void serve_traced_sites(void);

/* counter.c and timing.c. */
void serve_counters(void);
void serve_start_timing(void);
void serve_time(void);
void serve_repeat(void);

#endif
