// Generates copies of an image's tiles to local memory. Each group's tile lies a little further
// along, so that some touch a border, and some pass it by one element.
#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Role = Symbol::Role;

enum class Border { clamped, mirrored, chosen, skipped };

class TileWriter {
 public:
  explicit TileWriter(const Scope& scope)
      : scope_(withoutSharedArrays(scope).nested(false)), dice_(scope.dice) {
    image_ = scope_.declareArray(Role::table, {pixel_.scalar}, Space::global,
                                 rows_ * pitch_ * pixel_.components() + 1);
    pass(scope_);
    const Type kept = dice_.chance(70) ? pixel_ : Type{Scalar::f32, pixel_.components()};
    tile_ = scope_.declareArray(Role::shared, kept, Space::local, height_ * tilePitch_);
    if (dice_.chance(25)) scope_.draft.kernel.functions[0].parameters.push_back(tile_.variable);
  }

  // In a loop, the checksum goes round both barriers.
  void addTo(Block& block) {
    const Expression trip = scope_.read(scope_.declare(Role::index, type_, true, 3));
    Block body = {barrierFor(Space::local)};
    if (dice_.chance(20))
      addSweep(body, [&](const Expression& column, const Expression& row) {
        const Expression element = elementAt(column, row);
        return assign(element, literal(element.type, 1));
      });
    addSweep(body, [&](const Expression& column, const Expression& row) {
      return copy(elementAt(column, row), apply(Op::add, {left(), column}),
                  apply(Op::add, {apply(Op::subtract, {trip, number(halo_ / 2)}), row}));
    });
    body.push_back(barrierFor(Space::local));
    addSweep(body, [&](const Expression& column, const Expression& row) {
      Block observation;
      addObservation(scope_, observation,
                     elementAt(apply(Op::subtract, {number(width_ - 1), column}), row));
      return branch(literal(intType, 1), observation);
    });
    block.push_back(assign(trip, number(dice_.below(2))));
    if (dice_.chance(40)) body = {countingLoop(trip, scope_.hidden(type_, 3), number(1), body)};
    block.insert(block.end(), body.begin(), body.end());
  }

 private:
  Expression number(int64_t value) const { return literal(type_, value); }

  Expression left() const {
    return apply(Op::subtract, {apply(Op::multiply, groupLinearId(scope_, type_), shift_),
                                scope_.known(type_, halo_)});
  }

  Expression elementAt(const Expression& column, const Expression& row) const {
    return scope_.element(tile_, apply(Op::add, {apply(Op::multiply, row, tilePitch_), column}));
  }

  // Each work-item takes every n-th element, counting along the rows or down the columns.
  void addSweep(Block& block,
                const std::function<Statement(const Expression&, const Expression&)>& visit) {
    const Expression i =
        scope_.read(scope_.nested(false).declare(Role::index, type_, false, width_ * height_));
    const int64_t period = isByRows_ ? width_ : height_;
    const Expression fast = apply(Op::remainder, i, period);
    const Expression slow = apply(Op::divide, i, period);
    block.push_back(assign(i, localLinearId(scope_, type_)));
    block.push_back(countingLoop(i, number(width_ * height_), groupVolume(scope_, type_),
                                 {isByRows_ ? visit(fast, slow) : visit(slow, fast)}));
  }

  Expression pixelAt(const Expression& x, const Expression& y) const {
    const Expression first = apply(Op::multiply, {y, scope_.known(type_, pitch_)});
    const Expression place = apply(Op::multiply, apply(Op::add, {first, x}), pixel_.components());
    const auto at = [&](const Expression& index) {
      return pixel_.components() == 1
                 ? scope_.element(image_, index)
                 : Expression{Expression::Kind::vector, pixel_, {scope_.addressOf(image_, index)}};
    };
    return dice_.chance(85) ? at(place) : apply(Op::max, {at(place), at(apply(Op::add, place, 1))});
  }

  Expression folded(const Expression& index, int64_t size) const {
    const Expression last = scope_.known(type_, size - 1);
    if (border_ == Border::clamped) return apply(Op::min, {apply(Op::max, index, 0), last});
    const Expression positive =
        choose(apply(Op::less, index, 0), apply(Op::subtract, {number(0), index}), index);
    return choose(apply(Op::less, {last, positive}), number(size / 2), positive);
  }

  Expression isInside(const Expression& index, int64_t size) const {
    return both(apply(Op::lessOrEqual, {number(0), index}),
                apply(Op::less, {index, scope_.known(type_, size)}));
  }

  Statement copy(const Expression& element, const Expression& x, const Expression& y) const {
    if (border_ == Border::clamped || border_ == Border::mirrored)
      return assign(element,
                    coerced(scope_, pixelAt(folded(x, columns_), folded(y, rows_)), element.type));
    const Expression inside = both(isInside(x, columns_), isInside(y, rows_));
    const Expression pixel = coerced(scope_, pixelAt(x, y), element.type);
    const Expression outside = literal(element.type, 7);
    if (border_ == Border::chosen) return assign(element, choose(inside, pixel, outside));
    return branch(inside, {assign(element, pixel)}, {assign(element, outside)});
  }

  Scope scope_;
  Dice& dice_;
  Type type_ = dice_.indexType();
  Type pixel_ = {dice_.pick({Scalar::u8, Scalar::u8, Scalar::i16, Scalar::u32, Scalar::u64}),
                 dice_.pick({1U, 1U, 1U, 2U, 3U, 4U})};
  Border border_ = dice_.pick({Border::clamped, Border::mirrored, Border::chosen, Border::skipped});
  bool isByRows_ = dice_.chance(75);
  int64_t width_ = dice_.pick({5, 16, 18, 21, 34, 90});
  int64_t height_ = dice_.between(1, 4);
  int64_t tilePitch_ = width_ + dice_.pick({0, 0, 1});
  int64_t halo_ = dice_.between(0, 2);
  int64_t shift_ = dice_.between(1, 2);
  int64_t columns_ = width_ + dice_.below(groupCount(scope_) * shift_);
  int64_t rows_ = height_ + dice_.between(0, 2);
  int64_t pitch_ = columns_ + dice_.below(3);
  Symbol image_;
  Symbol tile_;
};

}  // namespace

void addTiles(Scope& scope, Block& block) {
  if (scope.canWait() && groupCount(scope) <= 100) TileWriter(scope).addTo(block);
}

}  // namespace weft::random
