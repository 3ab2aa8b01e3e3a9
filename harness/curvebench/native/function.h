/* How the generated glue of an implementation describes its functions to the driver. */
#ifndef CURVEBENCH_FUNCTION_H
#define CURVEBENCH_FUNCTION_H

#include <stddef.h>

enum { MAX_PARAMETERS = 4 };

/* A KEY is a secret that the constant-time check draws at random even beside a hard input. */
typedef enum { ROLE_OUT, ROLE_PUBLIC, ROLE_SECRET, ROLE_KEY } Role;

/* One byte-string parameter. A variable one is followed by its length (an output's by pointer),
   and a variable output has room for `size` bytes more than the variable input. */
typedef struct {
    const char *name;
    Role role;
    size_t size;
    int variable;
} Parameter;

typedef struct {
    const char *name;
    void (*entry)(void);
    int count;
    Parameter parameters[MAX_PARAMETERS]; /* outputs first */
} Function;

typedef struct {
    const char *name;
    size_t value;
} Size;

#endif
