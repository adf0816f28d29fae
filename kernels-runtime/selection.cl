// The relational functions that choose between values or test a mask. In a vector only the top bit
// of each component counts, as it does for the ?: operator.

#define SELECT(T, N)                                                                    \
  BUILTIN T##N select(T##N a, T##N b, JOIN(SIGNED(T), N) mask) { return mask ? b : a; } \
  BUILTIN T##N select(T##N a, T##N b, JOIN(UNSIGNED(T), N) mask) { return mask ? b : a; }
FOR_SCALARS(FOR_WIDTHS_OF, SELECT)

#define BITSELECT(T)                                                                    \
  BUILTIN T bitselect(T a, T b, T mask) {                                               \
    typedef UNSIGNED(T) Bits;                                                           \
    return AS(T, (Bits)(AS(Bits, a) ^ ((AS(Bits, a) ^ AS(Bits, b)) & AS(Bits, mask)))); \
  }
FOR_SCALARS(BITSELECT)

#define TOP_BIT_TEST(T, name, op)                                   \
  BUILTIN int name(T x) { return x < 0; }                           \
  BUILTIN int name(T##2 x) { return name((T)(x.x op x.y)); }        \
  BUILTIN int name(T##3 x) { return name((T)(x.x op x.y op x.z)); } \
  BUILTIN int name(T##4 x) { return name(x.lo op x.hi); }           \
  BUILTIN int name(T##8 x) { return name(x.lo op x.hi); }           \
  BUILTIN int name(T##16 x) { return name(x.lo op x.hi); }
FOR_SIGNED(TOP_BIT_TEST, any, |)
FOR_SIGNED(TOP_BIT_TEST, all, &)
