// For a program whose plain pointers are made generic, whatever its version of the language.
#pragma once
#pragma clang system_header

// Clang's built-ins for generic pointers depend on it.
#define __opencl_c_generic_address_space 1

// It has none for the atomic functions of OpenCL C 1.x.
#define __WEFT_UPDATE(T, name) T __attribute__((overloadable)) name(volatile T*, T);
#define __WEFT_ATOMICS(T, prefix)                           \
  __WEFT_UPDATE(T, prefix##add)                             \
  __WEFT_UPDATE(T, prefix##sub)                             \
  __WEFT_UPDATE(T, prefix##min)                             \
  __WEFT_UPDATE(T, prefix##max)                             \
  __WEFT_UPDATE(T, prefix##and)                             \
  __WEFT_UPDATE(T, prefix## or)                             \
  __WEFT_UPDATE(T, prefix## xor)                            \
  __WEFT_UPDATE(T, prefix##xchg)                            \
  T __attribute__((overloadable)) prefix##inc(volatile T*); \
  T __attribute__((overloadable)) prefix##dec(volatile T*); \
  T __attribute__((overloadable)) prefix##cmpxchg(volatile T*, T, T);

__WEFT_ATOMICS(int, atomic_)
__WEFT_ATOMICS(uint, atomic_)
__WEFT_ATOMICS(int, atom_)
__WEFT_ATOMICS(uint, atom_)
__WEFT_ATOMICS(long, atom_)
__WEFT_ATOMICS(ulong, atom_)
__WEFT_UPDATE(float, atomic_xchg)

#undef __WEFT_ATOMICS
#undef __WEFT_UPDATE
