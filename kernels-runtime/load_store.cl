// vload and vstore, whose addresses need only be aligned as one component is.

// Programs pass negative offsets, which the optimiser would rule out if they stayed unsigned.
#define ADVANCE(p, offset, N) ((p) + (ptrdiff_t)(offset) * (N))

#define WHOLE_VECTOR(T, N)                                          \
  typedef T##N __attribute__((aligned(sizeof(T)))) Unaligned##T##N; \
  BUILTIN T##N vload##N(size_t offset, const T* p) {                \
    return *(const Unaligned##T##N*)ADVANCE(p, offset, N);          \
  }                                                                 \
  BUILTIN void vstore##N(T##N data, size_t offset, T* p) {          \
    *(Unaligned##T##N*)ADVANCE(p, offset, N) = data;                \
  }

// A vector of three is accessed by component, because its type has a fourth.
#define LOADS_AND_STORES(T)                              \
  WHOLE_VECTOR(T, 2)                                     \
  WHOLE_VECTOR(T, 4)                                     \
  WHOLE_VECTOR(T, 8)                                     \
  WHOLE_VECTOR(T, 16)                                    \
  BUILTIN T##3 vload3(size_t offset, const T* p) {       \
    p = ADVANCE(p, offset, 3);                           \
    return (T##3)(p[0], p[1], p[2]);                     \
  }                                                      \
  BUILTIN void vstore3(T##3 data, size_t offset, T* p) { \
    p = ADVANCE(p, offset, 3);                           \
    p[0] = data.x;                                       \
    p[1] = data.y;                                       \
    p[2] = data.z;                                       \
  }
FOR_SCALARS(LOADS_AND_STORES)
