// What std::call_once needs from libstdc++. MinGW's has it in GCC's emulation of thread-local
// variables, which is slow, and frees a thread's variables before it has cleaned up after them.
// Clang uses Windows's own.
#include <mutex>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-std-namespace-modification)
__thread void* std::__once_callable;
__thread void (*std::__once_call)();

void std::__once_proxy() { __once_call(); }
// NOLINTEND(bugprone-reserved-identifier, bugprone-std-namespace-modification)
