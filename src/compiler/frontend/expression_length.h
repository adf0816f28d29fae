// Measures, token by token, how deep the tree of the current expression can be. The parser reads a
// chain of operators in a loop, but all that follows it recurses along the chain.
#pragma once

#include <clang/Basic/TokenKinds.h>

#include <vector>

namespace weft {

class ExpressionLength {
 public:
  void add(clang::tok::TokenKind token);

  // The tokens so far within the innermost brackets, and the length of the longest part of them
  // that has brackets of its own.
  size_t current() const { return levels_.back().own + levels_.back().longestInner; }

 private:
  struct Level {
    bool isList = false;  // Of initialisers, whose commas are not operators.
    size_t own = 0;
    size_t longestInner = 0;
    size_t longest = 0;  // Of all its statements or initialisers.
  };

  bool startsAfresh(clang::tok::TokenKind token) const;

  std::vector<Level> levels_ = {{}};
  clang::tok::TokenKind previous_ = clang::tok::unknown;
};

}  // namespace weft
