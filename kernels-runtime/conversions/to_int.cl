// Conversions to the 32-bit integer types.
#include "to_integer.h"

CONVERSIONS_TO(int, NEAREST)
CONVERSIONS_TO(uint, NEAREST)
