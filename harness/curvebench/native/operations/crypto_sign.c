/* /// operation
sizes = ["BYTES", "PUBLICKEYBYTES", "SECRETKEYBYTES"]
flags = ["DETERMINISTIC"]
test = { small = [8, 128], big = [64, 4096] }
[functions]
crypto_sign = ["out sm BYTES+", "secret m +", "key sk SECRETKEYBYTES"]
crypto_sign_open = ["out m +", "public sm +", "public pk PUBLICKEYBYTES"]
crypto_sign_keypair = ["out pk PUBLICKEYBYTES", "out sk SECRETKEYBYTES"]
[metrics]
cycles = "crypto_sign"
open_cycles = "crypto_sign_open"
keypair_cycles = "crypto_sign_keypair"
/// */
#include "driver.h"

extern const Function api_crypto_sign, api_crypto_sign_open, api_crypto_sign_keypair;
extern const size_t api_DETERMINISTIC;

static Buffer pk, sk, message, signed_message, opened;

static void refuse_forgery(const Buffer *forgery, const char *kind) {
    Buffer input = *forgery;
    resize(&opened, input.length);
    if (watched_call(&api_crypto_sign_open, BUFFERS(&opened, &input, &pk), NO_OVERLAP) == 0 &&
        !equal(&opened, &message)) {
        fail("crypto_sign_open accepts a %s signed message", kind);
    }
}

void operation_test(size_t longest) {
    size_t length = draw_word() % (longest + 1);
    checked_call(&api_crypto_sign_keypair, BUFFERS(&pk, &sk));
    draw_input(&message, length);
    checked_call(&api_crypto_sign, BUFFERS(&signed_message, &message, &sk));
    if (signed_message.length < length) {
        fail("crypto_sign returns a signed message shorter than the message");
    }
    if (api_DETERMINISTIC == 1) {
        recheck(&api_crypto_sign, BUFFERS(&signed_message, &message, &sk));
    }
    checked_call(&api_crypto_sign_open, BUFFERS(&opened, &signed_message, &pk));
    if (!equal(&opened, &message)) {
        fail("crypto_sign_open gives a wrong result: it is not the message that was signed");
    }
    recheck(&api_crypto_sign_open, BUFFERS(&opened, &signed_message, &pk));
    for (int i = 0; i < 3 && !tracking_secrets; i++) {
        damage(&signed_message);
        refuse_forgery(&signed_message, "damaged");
    }
}

static void sign_new_message(Buffer *output, Buffer *public_key, size_t length) {
    valid_call(&api_crypto_sign_keypair, BUFFERS(public_key, &sk));
    draw_quick(&message, length);
    valid_call(&api_crypto_sign, BUFFERS(output, &message, &sk));
}

void operation_further_checks(void) {
    enum { MESSAGE_BYTES = 3, TRIES = 12 };
    quick_state |= 1;
    sign_new_message(&signed_message, &pk, MESSAGE_BYTES);
    const size_t whole = signed_message.length, signature = whole - MESSAGE_BYTES;
    const size_t lengths[] = {0, 1, signature / 2, signature - 1, signature, whole - 1};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        Buffer shortened = signed_message;
        shortened.length = lengths[i] < whole ? lengths[i] : 0;
        refuse_forgery(&shortened, "shortened");
    }
    for (size_t i = 0; i < TRIES; i++) { /* evenly spread, from the first byte to the last */
        uint8_t *byte = &signed_message.bytes[i * (whole - 1) / (TRIES - 1)];
        uint8_t bit = (uint8_t)(1 << quick_word() % 8);
        *byte ^= bit;
        refuse_forgery(&signed_message, "damaged");
        *byte ^= bit;
    }
}

void operation_inputs(const Function *function, size_t message_bytes, Buffer *const *arguments) {
    if (function == &api_crypto_sign) {
        valid_call(&api_crypto_sign_keypair, BUFFERS(&pk, arguments[2]));
        draw_quick(arguments[1], message_bytes);
    } else if (function == &api_crypto_sign_open) {
        sign_new_message(arguments[1], arguments[2], message_bytes);
    }
}
