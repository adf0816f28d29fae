// glibc's atexit calls __cxa_atexit, which lasting_statics.cpp turns off. So the linker sends this
// library's calls of it here.

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

extern void* __dso_handle;
int __real___cxa_atexit(void (*function)(void*), void* argument, void* library);

int __wrap_atexit(void (*handler)()) {
  return __real___cxa_atexit([](void* function) { reinterpret_cast<void (*)()>(function)(); },
                             reinterpret_cast<void*>(handler), &__dso_handle);
}
}
// NOLINTEND(bugprone-reserved-identifier)
