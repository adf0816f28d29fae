// The linker sends this library's allocations here, and so those of Clang and LLVM. They are built
// without exceptions: std::bad_alloc would leave their objects half changed, and the destructors of
// those would crash. So a compilation that cannot have its memory is abandoned instead.
#include <exception>
#include <new>
#include <string>

#include "os/large_stack.h"

// The C++ library's own copy of these members would allocate out of the linker's reach.
template class std::basic_string<char>;

namespace {

template <class... Rest>
void* allocateOrAbandon(void* (*allocate)(size_t, Rest...), size_t bytes, Rest... rest) {
  weft::watchAllocation(bytes);
  std::exception_ptr failure;
  try {
    return allocate(bytes, rest...);
  } catch (const std::bad_alloc&) {
    failure = std::current_exception();
  }
  weft::abandonLargeStack(std::move(failure));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

// The names of operator new hold a letter for the type of size_t, which the build gives.
#define JOINED(a, b, c) a##b##c
#define NAMED(stem, letter, rest) JOINED(stem, letter, rest)
#define REAL(form, rest) NAMED(__real__Zn##form, WEFT_SIZE_LETTER, rest)
#define WRAP(form, rest) NAMED(__wrap__Zn##form, WEFT_SIZE_LETTER, rest)

// operator new, operator new[], and operator new with an alignment.
void* REAL(w, )(size_t bytes);
void* REAL(a, )(size_t bytes);
void* WRAP(w, )(size_t bytes) { return allocateOrAbandon(REAL(w, ), bytes); }
void* WRAP(a, )(size_t bytes) { return allocateOrAbandon(REAL(a, ), bytes); }
void* REAL(w, St11align_val_t)(size_t bytes, std::align_val_t alignment);
void* WRAP(w, St11align_val_t)(size_t bytes, std::align_val_t alignment) {
  return allocateOrAbandon(REAL(w, St11align_val_t), bytes, alignment);
}

// LLVM reports a null result of this one itself, to the handler in compiler/start_llvm.cpp.
void* REAL(w, St11align_val_tRKSt9nothrow_t)(size_t, std::align_val_t, const std::nothrow_t&);
void* WRAP(w, St11align_val_tRKSt9nothrow_t)(size_t bytes, std::align_val_t alignment,
                                             const std::nothrow_t& tag) {
  weft::watchAllocation(bytes);
  return REAL(w, St11align_val_tRKSt9nothrow_t)(bytes, alignment, tag);
}
}
// NOLINTEND(bugprone-reserved-identifier)
