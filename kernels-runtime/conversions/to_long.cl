// Conversions to the 64-bit integer types.
#include "to_integer.h"

CONVERSIONS_TO(long, NEAREST)
CONVERSIONS_TO(ulong, NEAREST)
