// The maths functions that work on the bits of a number, in the same way for every type.

#define DEFINE(T, quietNan)                                                         \
  BUILTIN T nan(UNSIGNED(T) code) { return AS(T, (UNSIGNED(T))(code | quietNan)); } \
  BUILTIN T nextafter(T x, T y) {                                                   \
    UNSIGNED(T) bits = AS(UNSIGNED(T), x) + ((x < y) == (x > 0) ? 1 : -1);          \
    T next = x == 0 ? copysign(AS(T, (UNSIGNED(T))1), y) : AS(T, bits);             \
    return x != x || y != y ? x + y : x == y ? y : next;                            \
  }

DEFINE(half, 0x7e00)
DEFINE(float, 0x7fc00000)
DEFINE(double, 0x7ff8000000000000)
