#include "compiler/emit/widen/find_rectangles.h"

#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

constexpr size_t mostRectangles = 12;

// Adds an element to a line of `count`, if it lies where that goes on. The second sets the steps.
bool extend(const StagedElement& first, unsigned& count, Addresses& steps,
            const StagedElement& next, bool takesConstantSteps) {
  if (next.recipe != first.recipe) return false;
  Addresses found;
  for (auto [i, start] : enumerate(first.addresses)) {
    if (!start.isLike(next.addresses[i])) return false;
    IndexSum& distance = found.emplace_back(next.addresses[i].minus(start));
    if (count > 1) distance.add(steps[i], -int64_t{count});
    distance.root = nullptr;
    erase_if(distance.terms, [](const IndexSum::Term& term) { return term.factor == 0; });
    if (count > 1 && distance != IndexSum()) return false;
    if (takesConstantSteps && (!distance.isConstant() || distance.constant < -limits::cacheLine ||
                               distance.constant > limits::cacheLine))
      return false;
  }
  if (count++ == 1) steps = std::move(found);
  return true;
}

}  // namespace

std::vector<Rectangle> findRows(const Staging& staging) {
  std::vector<Rectangle> rows;
  for (const auto& [object, elements] : staging.elements)
    for (const StagedElement& element : make_second_range(elements))
      if (rows.empty() ||
          !extend(*rows.back().first, rows.back().columns, rows.back().strides, element, true))
        rows.push_back({&element});
  return rows;
}

std::vector<Rectangle> findRectangles(const Staging& staging) {
  std::vector<Rectangle> rectangles;
  for (const Rectangle& row : findRows(staging)) {
    const auto takesRow = [&](Rectangle& above) {
      return above.columns == row.columns && above.strides == row.strides &&
             extend(*above.first, above.rows, above.pitches, *row.first, false);
    };
    if (none_of(reverse(rectangles), takesRow)) rectangles.push_back(row);
    if (rectangles.size() > mostRectangles) return {};
  }
  return rectangles;
}

}  // namespace weft
