#ifndef cpucycles_h
#define cpucycles_h

#ifdef __cplusplus
extern "C" {
#endif

extern long long (*cpucycles)(void);
long long cpucycles_persecond(void);
const char *cpucycles_implementation(void);
const char *cpucycles_version(void);

#ifdef __cplusplus
}
#endif

#endif
