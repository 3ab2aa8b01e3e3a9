/* A request is a line of words. A reply is a line that starts with "ok", or with the kind of
   trouble, after which the process ends. */
#include "driver.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int channel;
static FILE *requests;
static char *line, *unread;
static size_t line_capacity;
static char pending[1 << 16];
static size_t pending_length;

void channel_open(int descriptor) {
    channel = descriptor;
    requests = fdopen(descriptor, "r");
    if (!requests) {
        _exit(2);
    }
}

int next_request(void) {
    if (getline(&line, &line_capacity, requests) <= 0) {
        return 0;
    }
    unread = line;
    pending_length = 0;
    reply("ok");
    return 1;
}

const char *next_word(void) {
    const char *word = strsep(&unread, " \n");
    if (!word) {
        stop("error", "the request is too short");
    }
    return word;
}

uint64_t next_number(void) {
    return strtoull(next_word(), NULL, 10);
}

static int hex_digit(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

int next_bytes(Buffer *buffer) {
    const char *hex = next_word();
    if (*hex == '-') {
        return 0;
    }
    resize(buffer, strlen(hex) / 2);
    for (size_t i = 0; i < buffer->length; i++) {
        buffer->bytes[i] = (uint8_t)(16 * hex_digit(hex[2 * i]) + hex_digit(hex[2 * i + 1]));
    }
    return 1;
}

const Function *next_function(void) {
    const char *name = next_word();
    for (const Function *const *function = api_functions; *function; function++) {
        if (strcmp((*function)->name, name) == 0) {
            return *function;
        }
    }
    stop("error", "no function %s", name);
}

static void append(const char *format, va_list values) {
    size_t room = sizeof pending - 1 - pending_length;
    size_t length = (size_t)vsnprintf(pending + pending_length, room, format, values);
    pending_length += length < room ? length : room - 1;
}

void reply(const char *format, ...) {
    va_list values;
    va_start(values, format);
    append(format, values);
    va_end(values);
}

static void write_pending(void) {
    pending[pending_length++] = '\n';
    for (size_t sent = 0; sent < pending_length;) {
        ssize_t written = write(channel, pending + sent, pending_length - sent);
        if (written < 0) {
            _exit(2);
        }
        sent += (size_t)written;
    }
}

void send_reply(void) {
    (void)fflush(stdout); /* so that the harness sees whatever the implementation printed */
    write_pending();
}

void stop(const char *kind, const char *format, ...) {
    va_list values;
    pending_length = 0;
    reply("%s ", kind);
    va_start(values, format);
    append(format, values);
    va_end(values);
    write_pending();
    _exit(1);
}
