// Conversions to the 8-bit integer types.
#include "to_integer.h"

CONVERSIONS_TO(char)
CONVERSIONS_TO(uchar)
