/* /// operation
sizes = ["BYTES"]
test = { small = [64, 128], big = [512, 4096] }
[functions]
crypto_hash = ["out h BYTES", "secret m +"]
[metrics]
cycles = "crypto_hash"
/// */
#include "driver.h"

extern const Function api_crypto_hash;

void operation_test(size_t longest) {
    static Buffer message, hash;
    draw_input(&message, draw_word() % (longest + 1));
    checked_call(&api_crypto_hash, BUFFERS(&hash, &message));
    recheck(&api_crypto_hash, BUFFERS(&hash, &message));
}

void operation_further_checks(void) {}

void operation_inputs(const Function *function, size_t message_bytes, Buffer *const *arguments) {
    (void)function;
    draw_quick(arguments[1], message_bytes);
}
