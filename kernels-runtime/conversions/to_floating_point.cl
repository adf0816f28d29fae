// Conversions to half, float and double that name no rounding mode. Most are one instruction.

#define CAST(From, To) \
  BUILTIN To convert_##To(From x) { return x; }
FOR_SCALARS(CAST, float)
FOR_SCALARS(CAST, double)

#define TO_HALF(From) \
  BUILTIN half convert_half(From x) { return convert_half_rte(x); }
FOR_SCALARS(TO_HALF)
