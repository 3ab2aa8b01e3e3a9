// The base point as any other.
#include "group.h"

int group_multiply_base(ratios *out, const uint8_t n[SCALAR_BYTES]) {
    static const ratios base = KUMMER_BASE;
    return group_multiply(out, n, &base);
}
