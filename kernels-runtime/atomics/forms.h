// The three forms that each C11 atomic function has. Memory is coherent across the whole machine,
// so the scope changes nothing. The order is nearly always a constant, which inlining folds.
#pragma once

#define UNWRAP(...) __VA_ARGS__

// `parameters` is a list in parentheses, and the rest is a body that uses `order`.
#define ATOMIC_FORMS(Result, name, parameters, ...)                                           \
  BUILTIN Result name##_explicit(UNWRAP parameters, memory_order order, memory_scope scope) { \
    __VA_ARGS__;                                                                              \
  }                                                                                           \
  BUILTIN Result name##_explicit(UNWRAP parameters, memory_order order) { __VA_ARGS__; }      \
  BUILTIN Result name parameters {                                                            \
    const memory_order order = memory_order_seq_cst;                                          \
    __VA_ARGS__;                                                                              \
  }
