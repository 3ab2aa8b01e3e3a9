// Keys and secrets in the format of crypto_scalarmult, for groups where that is short already.
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "group.h"
#include "raw_scalar.h"

#define public_key_decode group_decode
#define public_key_encode group_encode
#define shared_secret_encode group_encode

#endif
