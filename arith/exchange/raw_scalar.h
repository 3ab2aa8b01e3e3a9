// A secret key that is the group's scalar, as it came from randombytes.
#ifndef RAW_SCALAR_H
#define RAW_SCALAR_H

#define secret_key_prepare(sk) ((void)(sk))
#define scalar_for_base(n, sk) memcpy(n, sk, GROUP_SCALAR_BYTES)
#define scalar_for_point scalar_for_base

#endif
