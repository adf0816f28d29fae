#include "compiler/frontend/expression_length.h"

#include <algorithm>

namespace weft {

using namespace clang::tok;

// No operator is a word, so one that follows a closing brace starts a statement.
bool ExpressionLength::startsAfresh(TokenKind token) const {
  if (previous_ == r_brace)
    return token == identifier || token == l_brace || getKeywordSpelling(token);
  return previous_ == semi || (previous_ == comma && levels_.back().isList);
}

void ExpressionLength::add(TokenKind token) {
  Level& level = levels_.back();
  if (startsAfresh(token)) level.own = level.longestInner = 0;
  ++level.own;
  level.longest = std::max(level.longest, current());

  if (token == l_brace) {
    const bool isItem = level.isList && (previous_ == l_brace || previous_ == comma);
    levels_.push_back({.isList = isItem || previous_ == equal});
  } else if (token == l_paren || token == l_square) {
    levels_.emplace_back();
  } else if ((token == r_brace || token == r_paren || token == r_square) && levels_.size() > 1) {
    const size_t inner = level.longest;
    levels_.pop_back();
    levels_.back().longestInner = std::max(levels_.back().longestInner, inner);
  }
  previous_ = token;
}

}  // namespace weft
