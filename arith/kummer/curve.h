// eBACS's primitive `kummer`. An element is (x/y, x/z, x/t), which need not lie on the surface.
#ifndef CURVE_H
#define CURVE_H

#include "ladder.h"

#ifdef COMB_TEETH
#include "jacobian.h"
#endif

typedef ratios element;

#endif
