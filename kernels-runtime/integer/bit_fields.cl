// The extended bit operations. A field may be empty, or as wide as its type.

#define LOW_BITS(T, count) ((count) >= BITS(T) ? HIGHEST(T) : (T)(((T)1 << (count)) - 1))

#define BIT_OPERATIONS(T)                                                          \
  BUILTIN T bitfield_insert(T base, T insert, uint offset, uint count) {           \
    const UNSIGNED(T) field = LOW_BITS(UNSIGNED(T), count) << offset;              \
    return (base & ~field) | ((UNSIGNED(T))insert << offset & field);              \
  }                                                                                \
  BUILTIN UNSIGNED(T) bitfield_extract_unsigned(T base, uint offset, uint count) { \
    return (UNSIGNED(T))base >> offset & LOW_BITS(UNSIGNED(T), count);             \
  }                                                                                \
  BUILTIN SIGNED(T) bitfield_extract_signed(T base, uint offset, uint count) {     \
    const UNSIGNED(T) field = LOW_BITS(UNSIGNED(T), count);                        \
    const UNSIGNED(T) signBit = field ^ (field >> 1);                              \
    return (bitfield_extract_unsigned(base, offset, count) ^ signBit) - signBit;   \
  }                                                                                \
  BUILTIN T bit_reverse(T base) { return __builtin_elementwise_bitreverse(base); }
FOR_INTEGERS(BIT_OPERATIONS)
