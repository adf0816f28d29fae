// Prints expressions as OpenCL C.
#pragma once

#include "random/tree.h"

namespace weft::random {

class ExpressionPrinter {
 public:
  explicit ExpressionPrinter(const Kernel& kernel) : kernel_(kernel) {}

  // Each binds as tightly as a postfix expression does.
  std::vector<std::string> texts(const std::vector<Expression>& expressions) const;
  std::string assignment(const Expression& target, const std::string& value) const;

 private:
  std::string text(const Expression& expression) const;
  std::string base(const Expression& address) const;
  std::string pixelArguments(const Expression& pixel) const;

  const Kernel& kernel_;
};

std::string collectiveText(const Collective& collective, const std::string& value,
                           const std::string& lane);
std::string literalText(Type type, Word word);

}  // namespace weft::random
