// Conversions to the 16-bit integer types.
#include "to_integer.h"

CONVERSIONS_TO(short)
CONVERSIONS_TO(ushort)
