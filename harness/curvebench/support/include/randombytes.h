#ifndef randombytes_h
#define randombytes_h

#ifdef __cplusplus
extern "C" {
#endif

void randombytes(unsigned char *bytes, unsigned long long length);

/* Totals since the process began. */
extern unsigned long long randombytes_calls, randombytes_bytes;

#ifdef __cplusplus
}
#endif

#endif
