#include "random/shrinker.h"

#include <algorithm>

namespace weft::random {
namespace {

// Tries one change at a time, in place, and keeps those after which the kernel still fails.
class Shrinker {
 public:
  Shrinker(Kernel& kernel, const std::function<bool(const Kernel&)>& fails)
      : kernel_(kernel), fails_(fails) {}

  void run() {
    // Statements go first: each one that goes takes all its expressions with it.
    do {
      changed_ = false;
      forEachBody(0, [&](Block& body) { removeStatements(body); });
      if (!changed_) forEachBody(0, [&](Block& body) { simplifyExpressions(body); });
    } while (changed_);

    Function& entry = kernel_.functions[0];
    Uses uses(entry.body);
    for (const VariableId id : entry.parameters)
      if (const auto original = kernel_.variables[id].sameAs;
          original && uses.variables.contains(id))
        uses.variables.insert(*original);
    std::vector<VariableId> used = entry.parameters;
    std::erase_if(used, [&](VariableId id) { return !uses.variables.contains(id); });
    attempt(entry.parameters, used);
  }

 private:
  template <typename T>
  bool attempt(T& part, T replacement) {
    std::swap(part, replacement);
    const bool kept = fails_(kernel_);
    if (!kept) std::swap(part, replacement);
    changed_ |= kept;
    return kept;
  }

  void forEachBody(size_t function, const std::function<void(Block&)>& action) {
    Block& body = kernel_.functions[function].body;
    action(body);
    for (const size_t callee : Uses(body).functions) forEachBody(callee, action);
  }

  bool replace(Block& block, size_t first, size_t count, const Block& replacement) {
    Block changed = block;
    const auto gap = changed.erase(changed.begin() + first, changed.begin() + first + count);
    changed.insert(gap, replacement.begin(), replacement.end());
    return attempt(block, std::move(changed));
  }

  // From the end, since a statement can go only when what reads its variables has gone.
  void removeStatements(Block& block) {
    for (size_t count = std::max<size_t>(block.size() / 2, 1); count > 0; count /= 2) {
      for (size_t end = block.size(); end >= count; end -= count)
        replace(block, end - count, count, {});
    }
    for (size_t i = block.size(); i-- > 0;) {
      const std::vector<Block> inner = block[i].blocks;
      if (std::ranges::any_of(
              inner, [&](const Block& arm) { return !arm.empty() && replace(block, i, 1, arm); }))
        continue;
      for (Block& arm : block[i].blocks) removeStatements(arm);
    }
  }

  void simplifyExpressions(Block& block) {
    using enum Statement::Kind;
    for (Statement& statement : block) {
      const auto kind = statement.kind;
      for (size_t i = 0; i < statement.expressions.size(); ++i) {
        const bool isTarget = kind == forLoop || kind == doLoop
                                  ? i == 1
                                  : i == 0 && (kind == assign || kind == compound || kind == call ||
                                               kind == collective || kind == await);
        if (isTarget) {
          simplifyIndices(statement.expressions[i]);
        } else {
          simplify(statement.expressions[i]);
        }
      }
      for (Block& inner : statement.blocks) simplifyExpressions(inner);
    }
  }

  void simplifyIndices(Expression& target) {
    using enum Expression::Kind;
    for (Expression& operand : target.operands) {
      if (target.kind == address || target.kind == pixel ||
          (target.kind == subscript && &operand == &target.operands[1])) {
        simplify(operand);
      } else {
        simplifyIndices(operand);
      }
    }
  }

  // The nearest parts of `whole` that could stand in its place.
  static void collectParts(const Expression& whole, Type type, std::vector<Expression>& parts) {
    for (const Expression& operand : whole.operands) {
      if (operand.type == type) {
        parts.push_back(operand);
      } else {
        collectParts(operand, type, parts);
      }
    }
  }

  void simplify(Expression& expression) {
    if (expression.kind == Expression::Kind::literal) return;
    const Type type = expression.type;
    if (!type.isPointer() && !type.isRecord() && attempt(expression, literal(type, 1))) return;
    std::vector<Expression> parts;
    collectParts(expression, type, parts);
    if (std::ranges::any_of(parts,
                            [&](const Expression& part) { return attempt(expression, part); })) {
      simplify(expression);
    } else {
      for (Expression& operand : expression.operands) simplify(operand);
    }
  }

  Kernel& kernel_;
  const std::function<bool(const Kernel&)>& fails_;
  bool changed_ = false;
};

}  // namespace

void shrink(Kernel& kernel, const std::function<bool(const Kernel&)>& fails) {
  Shrinker(kernel, fails).run();
}

}  // namespace weft::random
