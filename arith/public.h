// The one way in which a value computed from secrets may reach a branch.
#ifndef PUBLIC_H
#define PUBLIC_H

#include "crypto_declassify.h"
#include "word.h"

// Only for a property of the input point, for the return value, or for a failure of incomplete formulas
// that a random scalar meets with probability below 2^-100, whatever the point.
INLINE uint64_t made_public(uint64_t flag) {
    crypto_declassify(&flag, sizeof flag);
    return flag;
}

#endif
