#include "compiler/frontend/source_text.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace weft {
namespace {

constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

// The NUL in an ASCII character of UTF-16 ends a string whose length was not given.
constexpr std::string_view brokenUtf16 =
    "\n#error the source is UTF-16, but is damaged or was passed without its length\n";

bool isUtf16(std::string_view bytes) {
  return llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()});
}

}  // namespace

// UTF-16 without a mark needs no case of its own: less its NULs it is ASCII, outside of comments.
std::string decodeSource(std::string_view bytes) {
  std::string text;
  if (isUtf16(bytes)) {
    // A length that counts a final NUL of one byte leaves half a character.
    if (bytes.size() % 2 == 1 && bytes.back() == '\0') bytes.remove_suffix(1);
    const std::string aligned(bytes);
    if (bytes.size() % 2 == 1 ||
        !llvm::convertUTF16ToUTF8String(llvm::ArrayRef(aligned.data(), aligned.size()), text))
      return std::string(brokenUtf16);
  } else {
    text = bytes;
  }
  std::erase(text, '\0');

  // Files that were joined into one string bring their marks to the starts of lines.
  std::string result;
  size_t copied = 0;
  for (size_t at = text.find(utf8Mark); at != std::string::npos; at = text.find(utf8Mark, at + 1)) {
    if (at > 0 && text[at - 1] != '\n') continue;
    result.append(text, copied, at - copied);
    copied = at + utf8Mark.size();
  }
  result.append(text, copied);
  if (result.ends_with('\x1A')) result.pop_back();
  return result;
}

}  // namespace weft
