// Keys and secrets as compressed elements.
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "compress.h"
#include "raw_scalar.h"

#define public_key_decode group_decompress_vartime
#define public_key_encode group_compress
#define shared_secret_encode group_compress

#endif
