#ifndef crypto_declassify_h
#define crypto_declassify_h

#ifdef __cplusplus
extern "C" {
#endif

/* Tells the constant-time check that these bytes are public. Otherwise it does nothing. */
void crypto_declassify(const void *bytes, unsigned long long length);

#ifdef __cplusplus
}
#endif

#endif
