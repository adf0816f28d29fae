// No static of the driver's or of LLVM's is ever destroyed, since the application may still build
// programs on other threads, or from destructors of its own, while the process exits. The linker
// sends this library's calls of __cxa_atexit here.

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }
