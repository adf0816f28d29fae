// The C11 atomic functions that fetch and modify, for integers and floating-point types.
#include "forms.h"

#define FETCH(T, Operand, op)                                                    \
  ATOMIC_FORMS(T, atomic_fetch_##op, (volatile atomic_##T * p, Operand operand), \
               return __atomic_fetch_##op((T*)p, (T)operand, order))

#define ARITHMETIC(T, Operand) \
  FETCH(T, Operand, add) FETCH(T, Operand, sub) FETCH(T, Operand, min) FETCH(T, Operand, max)
#define ARITHMETIC_AND_LOGIC(T, Operand) \
  ARITHMETIC(T, Operand) FETCH(T, Operand, and) FETCH(T, Operand, or) FETCH(T, Operand, xor)

ARITHMETIC_AND_LOGIC(int, int)
ARITHMETIC_AND_LOGIC(uint, uint)
ARITHMETIC_AND_LOGIC(long, long)
ARITHMETIC_AND_LOGIC(ulong, ulong)
ARITHMETIC(half, half)
ARITHMETIC(float, float)
ARITHMETIC(double, double)

// atomic_intptr_t and atomic_uintptr_t also take operands of the other signedness.
ARITHMETIC_AND_LOGIC(ulong, long)
ARITHMETIC_AND_LOGIC(long, ulong)
