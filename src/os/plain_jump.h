// A setjmp whose longjmp does not unwind. On Windows it otherwise would, and generated code has no
// tables for that.
#pragma once

#include <csetjmp>

#ifdef _WIN32
#define WEFT_PLAIN_SETJMP(buffer) _setjmp(buffer, nullptr)
#else
#define WEFT_PLAIN_SETJMP(buffer) setjmp(buffer)
#endif
