#include "os/wildcards.h"

#include <string_view>

namespace weft {
namespace {

// Takes what stands for one character from the front of `pattern`, and says whether `c` fits it.
bool takeOne(std::string_view& pattern, char c) {
  const auto take = [&](size_t count) {
    const std::string_view taken = pattern.substr(0, count);
    pattern.remove_prefix(count);
    return taken;
  };
  if (pattern[0] == '\\' && pattern.size() > 1) return take(2)[1] == c;
  const bool isNegated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const size_t end = pattern[0] == '[' ? pattern.find(']', 2 + isNegated) : std::string_view::npos;
  if (end == std::string_view::npos) {
    const char own = take(1)[0];
    return own == '?' || own == c;
  }
  for (std::string_view set = take(end + 1).substr(1 + isNegated, end - 1 - isNegated);
       !set.empty();) {
    const size_t last = set.size() > 2 && set[1] == '-' ? 2 : 0;
    if (set[0] <= c && c <= set[last]) return !isNegated;
    set.remove_prefix(last + 1);
  }
  return isNegated;
}

}  // namespace

// Windows's own matcher knows no sets and ignores case. After a mismatch, the last star takes one
// character more.
bool matchesPattern(const std::string& pattern, const std::string& text) {
  std::string_view left = pattern;
  std::string_view afterStar;
  size_t endOfStar = std::string::npos;
  for (size_t at = 0; at < text.size() || left.starts_with('*');) {
    if (left.starts_with('*')) {
      afterStar = left = left.substr(1);
      endOfStar = at;
    } else if (!left.empty() && takeOne(left, text[at])) {
      ++at;
    } else if (endOfStar != std::string::npos) {
      left = afterStar;
      at = ++endOfStar;
    } else {
      return false;
    }
  }
  return left.empty();
}

}  // namespace weft
