// shuffle and shuffle2. With a constant mask, the optimiser folds either into one permutation.

#define FOR_RESULTS(T, M) SHUFFLES(T, M, 2) SHUFFLES(T, M, 4) SHUFFLES(T, M, 8) SHUFFLES(T, M, 16)
#define FOR_SOURCES(T) FOR_RESULTS(T, 2) FOR_RESULTS(T, 4) FOR_RESULTS(T, 8) FOR_RESULTS(T, 16)

// The components F(first), F(first + 1) and so on.
#define COMPONENTS_2(F, first) F(first), F(first + 1)
#define COMPONENTS_4(F, first) COMPONENTS_2(F, first), COMPONENTS_2(F, first + 2)
#define COMPONENTS_8(F, first) COMPONENTS_4(F, first), COMPONENTS_4(F, first + 4)
#define COMPONENTS_16(F, first) COMPONENTS_8(F, first), COMPONENTS_8(F, first + 8)
#define PICK(i) x[mask[i]]

#define SHUFFLES(T, M, N)                                                                   \
  BUILTIN T##N shuffle(T##M x, JOIN(UNSIGNED(T), N) mask) {                                 \
    mask &= (UNSIGNED(T))(M - 1);                                                           \
    return (T##N)(COMPONENTS_##N(PICK, 0));                                                 \
  }                                                                                         \
  BUILTIN T##N shuffle2(T##M x, T##M y, JOIN(UNSIGNED(T), N) mask) {                        \
    return (mask & (UNSIGNED(T))M) == (UNSIGNED(T))0 ? shuffle(x, mask) : shuffle(y, mask); \
  }
FOR_SCALARS(FOR_SOURCES)
