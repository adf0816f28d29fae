#include "support/windows/wide_text.h"

#include <windows.h>

namespace weft {

std::wstring toUtf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), wide.data(), wide.size()));
  return wide;
}

std::string toUtf8(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  narrow.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), text.size(), narrow.data(),
                                    narrow.size(), nullptr, nullptr));
  return narrow;
}

}  // namespace weft
