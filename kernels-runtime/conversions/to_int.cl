// Conversions to the 32-bit integer types.
#include "to_integer.h"

CONVERSIONS_TO(int)
CONVERSIONS_TO(uint)
