// What Windows says of its errors.
#pragma once

#include <windows.h>

#include <string>

#include "support/windows/wide_text.h"

namespace weft {

// Without the full stop.
inline std::string errorText(DWORD error = GetLastError()) {
  wchar_t text[512];
  const DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS,
                                      nullptr, error, 0, text, std::size(text), nullptr);
  std::string sentence = toUtf8({text, length});
  sentence.erase(sentence.find_last_not_of(".\r\n ") + 1);
  return sentence.empty() ? "error " + std::to_string(error) : sentence;
}

}  // namespace weft
