// Windows has its names in UTF-16, and the driver in UTF-8.
#pragma once

#include <string>
#include <string_view>

namespace weft {

// In both, what is not well formed becomes the replacement character.
std::wstring toUtf16(std::string_view text);
std::string toUtf8(std::wstring_view text);

// For a function that fills a buffer as GetEnvironmentVariableW does: it takes the buffer and its
// size, and returns the text's length, or more than the size if the text does not fit.
template <class Fill>
std::wstring wideTextFrom(Fill fill) {
  std::wstring text(256, L'\0');
  while (true) {
    const size_t length = fill(text.data(), text.size());
    const bool fits = length < text.size();
    text.resize(fits ? length : 2 * length);
    if (fits) return text;
  }
}

}  // namespace weft
