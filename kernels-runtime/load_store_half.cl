// The loads and stores that convert from and to half. The aligned forms differ from the others only
// in that vectors of three lie four components apart.

// With these, the forms for scalars are written as those for vectors are.
HELPER half vload(size_t offset, const half* p) { return p[(ptrdiff_t)offset]; }
HELPER void vstore(half data, size_t offset, half* p) { p[(ptrdiff_t)offset] = data; }

#define LOADS(T, N)                                                    \
  BUILTIN T##N vload_half##N(size_t offset, const half* p) {           \
    return convert_##T##N(vload##N(offset, p));                        \
  }                                                                    \
  BUILTIN T##N vloada_half##N(size_t offset, const half* p) {          \
    return vload_half##N(0, p + (ptrdiff_t)(offset * vec_step(T##N))); \
  }
FOR_WIDTHS(LOADS, float)

#define STORES(T, mode, N)                                                   \
  BUILTIN void vstore_half##N##mode(T##N data, size_t offset, half* p) {     \
    vstore##N(convert_half##N##mode(data), offset, p);                       \
  }                                                                          \
  BUILTIN void vstorea_half##N##mode(T##N data, size_t offset, half* p) {    \
    vstore_half##N##mode(data, 0, p + (ptrdiff_t)(offset * vec_step(T##N))); \
  }
#define STORES_IN_EVERY_MODE(T, N) \
  STORES(T, , N) STORES(T, _rte, N) STORES(T, _rtz, N) STORES(T, _rtp, N) STORES(T, _rtn, N)
FOR_WIDTHS(STORES_IN_EVERY_MODE, float)
FOR_WIDTHS(STORES_IN_EVERY_MODE, double)
