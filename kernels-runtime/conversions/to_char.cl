// Conversions to the 8-bit integer types.
#include "to_integer.h"

CONVERSIONS_TO(char, NEAREST_BY_ADDITION)
CONVERSIONS_TO(uchar, NEAREST_BY_ADDITION)
