#include "support/shown_text.h"

#include <algorithm>

namespace weft {

std::string withoutControls(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(
      result, [](unsigned char c) { return (c < ' ' && c != '\t') || c == 0x7f; }, '?');
  return result;
}

std::string indentTo(std::string_view line, unsigned column) {
  std::string indent;
  for (const char c : line.substr(0, std::max(column, 1U) - 1))
    if (const bool startsCharacter = (c & 0xC0) != 0x80; startsCharacter)
      indent += c == '\t' ? '\t' : ' ';
  return indent;
}

}  // namespace weft
