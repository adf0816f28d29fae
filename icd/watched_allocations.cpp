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

// operator new, operator new[], and operator new with an alignment.
void* __real__Znwm(size_t bytes);
void* __real__Znam(size_t bytes);
void* __wrap__Znwm(size_t bytes) { return allocateOrAbandon(__real__Znwm, bytes); }
void* __wrap__Znam(size_t bytes) { return allocateOrAbandon(__real__Znam, bytes); }
void* __real__ZnwmSt11align_val_t(size_t bytes, std::align_val_t alignment);
void* __wrap__ZnwmSt11align_val_t(size_t bytes, std::align_val_t alignment) {
  return allocateOrAbandon(__real__ZnwmSt11align_val_t, bytes, alignment);
}

// LLVM reports a null result of the rest itself, to the handler in compiler/start_llvm.cpp.
void* __real__ZnwmSt11align_val_tRKSt9nothrow_t(size_t, std::align_val_t, const std::nothrow_t&);
void* __wrap__ZnwmSt11align_val_tRKSt9nothrow_t(size_t bytes, std::align_val_t alignment,
                                                const std::nothrow_t& tag) {
  weft::watchAllocation(bytes);
  return __real__ZnwmSt11align_val_tRKSt9nothrow_t(bytes, alignment, tag);
}

void* __real_malloc(size_t bytes);
void* __wrap_malloc(size_t bytes) {
  weft::watchAllocation(bytes);
  return __real_malloc(bytes);
}

void* __real_realloc(void* block, size_t bytes);
void* __wrap_realloc(void* block, size_t bytes) {
  weft::watchAllocation(bytes);
  return __real_realloc(block, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)
