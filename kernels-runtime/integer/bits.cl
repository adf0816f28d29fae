// The integer functions that count and move bits.

#define BIT_FUNCTIONS(T)                                                  \
  BUILTIN T clz(T x) { return __builtin_clzg((UNSIGNED(T))x, BITS(T)); }  \
  BUILTIN T ctz(T x) { return __builtin_ctzg((UNSIGNED(T))x, BITS(T)); }  \
  BUILTIN T popcount(T x) { return __builtin_popcountg((UNSIGNED(T))x); } \
  BUILTIN T rotate(T x, T count) { return __builtin_elementwise_fshl(x, x, count); }
FOR_INTEGERS(BIT_FUNCTIONS)

#define UPSAMPLE(T, Wide)                                                                  \
  BUILTIN u##Wide upsample(u##T high, u##T low) { return (u##Wide)high << BITS(T) | low; } \
  BUILTIN Wide upsample(T high, u##T low) { return upsample((u##T)high, low); }
UPSAMPLE(char, short)
UPSAMPLE(short, int)
UPSAMPLE(int, long)
