// Generates reads and writes of images, in formats and with samplers that have one right answer.
#include <ranges>

#include "random/edges.h"
#include "random/expressions.h"
#include "random/indices.h"
#include "random/parameters.h"
#include "random/statements.h"

namespace weft::random {
namespace {

using Addressing = Sampler::Addressing;
using Shape = Image::Shape;

Shape someShape(Dice& dice) {
  return dice.weighted<Shape>(
      {{2, Shape::line}, {6, Shape::plane}, {2, Shape::volume}, {2, Shape::layers}});
}

// Returns a pixel of it, as yet without coordinates.
Expression addImage(Scope scope, const Image& image) {
  Dice& dice = scope.dice;
  const Type pixel = {dice.chance(30) ? Scalar::f32 : static_cast<Scalar>(dice.below(6)),
                      dice.pick<unsigned>({1, 2, 4, 4})};
  const VariableId id =
      scope.declareArray(Symbol::Role::table, pixel, Space::global, volumeOf(image.size)).variable;
  pass(scope);
  Variable& variable = scope.draft.kernel.variables[id];
  variable.name = "image" + std::to_string(id);
  variable.image = image;
  return {.kind = Expression::Kind::pixel, .type = colorTypeOf(pixel), .variable = id};
}

// As an argument, or as a constant in the source.
VariableId addSampler(const Scope& scope, Sampler sampler) {
  Kernel& kernel = scope.draft.kernel;
  const VariableId id = kernel.variables.size();
  kernel.variables.push_back({.name = "sampler" + std::to_string(id), .sampler = sampler});
  if (scope.dice.chance(40)) kernel.functions[0].parameters.push_back(id);
  return id;
}

// The number of a pixel along one side, which is often a work-item's own, moved a little.
Expression positionAlong(const Scope& scope, int64_t size, bool mayLeave) {
  Dice& dice = scope.dice;
  const Ranged base = rangedInteger(scope, intType, dice.chance(15), dice.pick({0, 0, 0, 1}));
  const int64_t shift = dice.chance(30) ? 0 : dice.between(-9, 3);
  const Ranged moved = {apply(Op::add, base.value, shift), base.low + shift, base.high + shift};
  return mayLeave && moved.high < 2000 ? moved.value : fitted(scope, moved, size);
}

Expression realCoordinate(const Scope& scope, const Expression& position, double fraction,
                          std::optional<int64_t> side) {
  const Type real = {Scalar::f32};
  const Expression place = apply(
      Op::add, {converted(position, real), {.type = real, .word = wordOfReal(real, fraction)}});
  return side ? apply(Op::divide, {place, scope.known(real, *side)}) : place;
}

Expression readOf(const Scope& scope, Expression pixel, const Image& image) {
  Dice& dice = scope.dice;
  Sampler sampler;
  bool takesReals = false;
  if (dice.chance(80)) {
    sampler.addressing = static_cast<Addressing>(dice.pick({0, 1, 1, 2, 2, 3, 4}));
    sampler.isNormalized = sampler.addressing >= Addressing::repeat || dice.chance(25);
    takesReals = sampler.isNormalized || dice.chance(40);
    pixel.sampler = addSampler(scope, sampler);
  }
  const bool mayLeave = sampler.addressing != Addressing::none;
  for (unsigned d = 0; d < image.coordinates(); ++d) {
    const int64_t size = image.size[d];
    Expression coordinate = positionAlong(scope, size, mayLeave);
    if (takesReals && d == 2 && image.shape == Shape::layers) {
      coordinate =
          realCoordinate(scope, coordinate, mayLeave ? dice.pick({0.0, 0.5, 0.75}) : 0.25, {});
    } else if (sampler.isNormalized) {
      coordinate = realCoordinate(scope, coordinate, dice.pick({0.25, 0.5, 0.75}), size);
    } else if (takesReals) {
      coordinate = realCoordinate(scope, coordinate, dice.pick({0.0, 0.5, 0.96875}), {});
    }
    pixel.operands.push_back(coordinate);
  }
  return pixel;
}

void addReads(Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  Image image = {someShape(dice)};
  image.size[0] = dice.pick({1, 3, 4, 8, 17, 32, 64, 100});
  for (unsigned d = 1; d < image.coordinates(); ++d) image.size[d] = dice.between(1, 9 / d);
  const Expression pixel = addImage(scope, image);
  for (int count = dice.between(1, 2); count > 0; --count) {
    const Expression read = readOf(scope, pixel, image);
    const Expression color = scope.read(scope.declare(Symbol::Role::value, pixel.type, false));
    block.push_back(assign(color, read));
    addObservation(scope, block, color);
  }
}

// Sizes the image so that each work-item has a pixel of its own, and returns its coordinates.
std::vector<Expression> ownCoordinates(const Scope& scope, Image& image) {
  const unsigned count = image.coordinates();
  std::vector<Expression> coordinates;
  const Items& items = scope.draft.items;
  if (items.coordinates.size() <= count && scope.dice.chance(60)) {
    for (const Symbol& coordinate : items.coordinates | std::views::reverse) {
      image.size[coordinates.size()] = coordinate.bound + scope.dice.below(2);
      coordinates.push_back(converted(scope.read(coordinate), intType));
    }
    coordinates.resize(count, literal(intType, 0));
    return coordinates;
  }
  Ranged rest = permuted(scope, converted(items.id, intType), items.count);
  for (unsigned d = 0; d + 1 < count; ++d) {
    const int64_t size = image.size[d] = d == 0 ? scope.dice.pick({5, 16, 32, 50}) : 3;
    coordinates.push_back(apply(Op::remainder, {rest.value, scope.known(intType, size)}));
    rest = {apply(Op::divide, {rest.value, scope.known(intType, size)}), 0, rest.high / size};
  }
  image.size[count - 1] = rest.high + 1;
  coordinates.push_back(rest.value);
  return coordinates;
}

void addWrite(const Scope& scope, Block& block) {
  Dice& dice = scope.dice;
  // In a loop, a read would follow a write, and need a fence.
  const bool alsoReads = scope.depth == 0 && dice.chance(30);
  Image image = {someShape(dice), alsoReads ? Image::Use::readWrite : Image::Use::writeOnly};
  const std::vector<Expression> coordinates = ownCoordinates(scope, image);
  Expression pixel = addImage(scope, image);
  pixel.operands = coordinates;
  Expression color = expression(scope, pixel.type, false, 1);
  if (alsoReads) color = combined(scope, pixel, color);
  const Statement write = assign(pixel, color);
  block.push_back(dice.chance(30) ? branch(condition(scope, false), {write}) : write);
}

}  // namespace

void addImageAccess(Scope& scope, Block& block) {
  const int roll = scope.dice.below(100);
  if (roll < 80) addReads(scope, block);
  if (roll >= 50) addWrite(scope, block);
}

}  // namespace weft::random
