// Which sanitizer this build has, as 0 or 1. GCC and Clang say it in different ways.
#pragma once

#ifdef __has_feature
#define WEFT_HAS_ASAN __has_feature(address_sanitizer)
#define WEFT_HAS_TSAN __has_feature(thread_sanitizer)
#elif defined(__SANITIZE_ADDRESS__)
#define WEFT_HAS_ASAN 1
#define WEFT_HAS_TSAN 0
#elif defined(__SANITIZE_THREAD__)
#define WEFT_HAS_ASAN 0
#define WEFT_HAS_TSAN 1
#else
#define WEFT_HAS_ASAN 0
#define WEFT_HAS_TSAN 0
#endif

// Marks a function that calls generated code, which has no type signature before its entry, where
// Clang's sanitizer would look for one.
#ifdef __clang__
#define WEFT_CALLS_GENERATED_CODE __attribute__((no_sanitize("function")))
#else
#define WEFT_CALLS_GENERATED_CODE
#endif
