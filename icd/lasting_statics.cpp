// No static of the driver's or of LLVM's is ever destroyed, since the application may still build
// programs on other threads, or from destructors of its own, while the process exits. The linker
// sends this library's calls of __cxa_atexit and atexit here.

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

extern void* __dso_handle;
int __real___cxa_atexit(void (*function)(void*), void* argument, void* library);

int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }

int __wrap_atexit(void (*handler)()) {
  return __real___cxa_atexit([](void* function) { reinterpret_cast<void (*)()>(function)(); },
                             reinterpret_cast<void*>(handler), &__dso_handle);
}
}
// NOLINTEND(bugprone-reserved-identifier)
