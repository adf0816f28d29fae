// Conversions to the 16-bit integer types.
#include "to_integer.h"

CONVERSIONS_TO(short, NEAREST_BY_ADDITION)
CONVERSIONS_TO(ushort, NEAREST_BY_ADDITION)
