/* /// operation
sizes = ["BYTES", "SCALARBYTES"]
test = { small = [64, 0], big = [512, 0] }
[functions]
crypto_scalarmult = ["out q BYTES", "key n SCALARBYTES", "secret p BYTES"]
crypto_scalarmult_base = ["out q BYTES", "key n SCALARBYTES"]
[metrics]
cycles = "crypto_scalarmult"
base_cycles = "crypto_scalarmult_base"
/// */
#include "driver.h"

extern const Function api_crypto_scalarmult, api_crypto_scalarmult_base;
extern const size_t api_SCALARBYTES;

void operation_test(size_t longest) {
    static Buffer scalar[2], point[2], product[2];
    (void)longest;
    for (int i = 0; i < 2; i++) {
        draw_input(&scalar[i], api_SCALARBYTES);
        checked_call(&api_crypto_scalarmult_base, BUFFERS(&point[i], &scalar[i]));
        recheck(&api_crypto_scalarmult_base, BUFFERS(&point[i], &scalar[i]));
    }
    for (int i = 0; i < 2; i++) {
        checked_call(&api_crypto_scalarmult, BUFFERS(&product[i], &scalar[i], &point[1 - i]));
        recheck(&api_crypto_scalarmult, BUFFERS(&product[i], &scalar[i], &point[1 - i]));
    }
    if (!equal(&product[0], &product[1])) {
        fail("crypto_scalarmult gives a wrong result: a(bG) is not b(aG)");
    }
}

void operation_further_checks(void) {}

void operation_inputs(const Function *function, size_t message_bytes, Buffer *const *arguments) {
    (void)message_bytes;
    if (function == &api_crypto_scalarmult) {
        draw_quick(arguments[1], api_SCALARBYTES);
        valid_call(&api_crypto_scalarmult_base, BUFFERS(arguments[2], arguments[1]));
    }
    draw_quick(arguments[1], api_SCALARBYTES);
}
