// The application's stdout and stderr, which on Windows may belong to another C runtime.
#pragma once

#include <string_view>

namespace weft {

enum class StandardStream { output, errors };

// Unchanged, in one piece, and behind what the application has printed. False if that fails.
bool writeTo(StandardStream stream, std::string_view bytes) noexcept;

// Until then, what has gone to stdout may lie in a buffer.
bool flushStandardOutput() noexcept;

}  // namespace weft
