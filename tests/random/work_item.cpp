#include "random/work_item.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/limits.h"

namespace weft::random {
namespace {

constexpr size_t evaluationLimit = 4'000'000;

size_t linearIn(const Size3& size, const Size3& position) {
  return (position[2] * size[1] + position[1]) * size[0] + position[0];
}

}  // namespace

Size3 positionIn(const Size3& size, size_t linear) {
  return {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]};
}

WorkItem::WorkItem(Machine& machine, const Group& group, size_t localLinearId)
    : machine_(machine),
      kernel_(machine.kernel),
      group_(group),
      localId_(positionIn(group.size, localLinearId)),
      subGroup_(localLinearId / limits::subGroupSize),
      memory_(machine.kernel) {
  for (int d = 0; d < 3; ++d) position_[d] = group.origin[d] + localId_[d];
  self_.party = linearIn(kernel_.launch.global, position_);
  self_.group = linearIn(group.count, group.id);
}

bool WorkItem::resume() {
  bool moved = false;
  for (; !finished_ && !meeting_; moved = true) {
    const Step& step = machine_.code.steps[next_];
    if (step.kind == Step::Kind::perform && isBlockedAt(*step.statement)) break;
    ++next_;
    if (step.kind == Step::Kind::perform) {
      perform(*step.statement);
    } else {
      steer(step);
    }
  }
  if (finished_ && moved) memory_.forgetAll();
  return moved;
}

void WorkItem::leaveMeeting(const std::vector<Release>& acquiredByGroup) {
  const Statement* meeting = std::exchange(meeting_, nullptr);
  if (!meeting || meeting->kind != Statement::Kind::barrier) return;
  ++self_.barriers;
  if (!meeting->ordersGlobal) return;
  ++self_.globalBarriers;
  self_.acquired = acquiredByGroup;
}

bool WorkItem::isAtSamePlaceAs(const WorkItem& other) const {
  return next_ == other.next_ && returns_ == other.returns_;
}

Value WorkItem::evaluate(const Expression& expression) {
  using enum Expression::Kind;
  if (++machine_.evaluations > evaluationLimit) throw Undefined("it runs for too long");
  const auto& operands = expression.operands;
  Value result{};
  switch (expression.kind) {
    case literal: std::fill_n(result.begin(), expression.type.width, expression.word); break;
    case query: return {answer(expression.query, expression.word)};
    case variable:
    case element:
    case vector: return load(*placeOf(expression), expression.type);
    case address: {
      const Type type = kernel_.variables[expression.variable].type;
      Pointer base = {expression.variable};
      if (type.isPointer()) base = Pointer::from(load(base, type)[0]);
      return {base.plus(evaluate(operands[0])[0], type.pointee()).word()};
    }
    case pixel: {
      const Type type = kernel_.variables[expression.variable].type;
      const auto place = placeOfPixel(expression);
      return colorOf(type, place ? load(*place, type) : Value{});
    }
    case swizzle:
    case subscript: return readComponents(expression);
    case compose:
      for (unsigned i = 0; i < expression.type.components(); ++i) {
        result[i] = i < operands.size() ? evaluate(operands[i])[0] : result[0];
      }
      break;
    case choose: return evaluate(operands[holds(operands[0]) ? 1 : 2]);
    case both: return {holds(operands[0]) && holds(operands[1])};
    case either: return {holds(operands[0]) || holds(operands[1])};
    case atomic: return update(expression);
    default: return evaluateElementWise(expression);
  }
  return result;
}

void WorkItem::assignTo(const Expression& target, const Value& value) {
  if (target.kind == Expression::Kind::pixel) {
    const Type type = kernel_.variables[target.variable].type;
    store(*placeOfPixel(target), type, channelsOf(type, value));
  } else if (const auto place = placeOf(target)) {
    store(*place, target.type, value);
  } else {
    const Expression& whole = target.operands[0];
    const Pointer first = *placeOf(whole);
    for (unsigned i = 0; const size_t component : componentsOf(target))
      store(first.component(whole.type, component), target.type.component(0), {value[i++]});
  }
}

void WorkItem::steer(const Step& step) {
  const Statement* statement = step.statement;
  switch (step.kind) {
    case Step::Kind::advance:
      assignTo(statement->expressions[1], evaluate(statement->expressions[2]));
      break;
    case Step::Kind::jump:
      if (++machine_.evaluations > evaluationLimit) throw Undefined("it runs for too long");
      next_ = step.targets[0];
      break;
    case Step::Kind::jumpUnless:
      if (!holds(statement->expressions[0])) next_ = step.targets[0];
      break;
    case Step::Kind::dispatch: {
      const int64_t selector = evaluate(statement->expressions[0])[0];
      next_ =
          step.targets[std::ranges::find(statement->cases, selector) - statement->cases.begin()];
      break;
    }
    default:
      if (!returns_.empty()) throw Undefined("a function ends without a result");
      finished_ = true;
  }
}

void WorkItem::perform(const Statement& statement) {
  using enum Statement::Kind;
  const auto& expressions = statement.expressions;
  switch (statement.kind) {
    case assign: assignTo(expressions[0], evaluate(expressions[1])); break;
    case compound: assignTo(expressions[0], evaluate(apply(statement.op, expressions))); break;
    case discard: evaluate(expressions[0]); break;
    case call: enter(statement); break;
    case leave: leaveFunction(statement); break;
    case signal: release(statement); break;
    case await: acquire(statement); break;
    default: meeting_ = &statement;
  }
}

bool WorkItem::isBlockedAt(const Statement& statement) {
  return statement.kind == Statement::Kind::await &&
         !machine_.releases.contains(pointer(statement.expressions[1]).word());
}

void WorkItem::release(const Statement& signal) {
  const Pointer flag = pointer(signal.expressions[0]);
  const Value value = evaluate(signal.expressions[1]);
  const Accessor atomic = asAtomic(Op::exchange);
  if (value[0] == 0 || machine_.memory.load(flag, uintType, atomic)[0] != 0)
    throw Undefined("a flag does not go from clear to set");
  machine_.memory.store(flag, uintType, value, atomic);
  const Space space = kernel_.variables[flag.variable].space;
  machine_.releases[flag.word()] = {self_.accessTo(space), space, subGroup_};
  ++self_.releases;
  if (!awaited_) awaited_.emplace();
}

void WorkItem::acquire(const Statement& wait) {
  const Pointer flag = pointer(wait.expressions[1]);
  const Release& release = machine_.releases.at(flag.word());
  if (release.access.group == self_.group) {
    if (release.subGroup == subGroup_) throw Undefined("a sub-group waits for itself");
    if (!awaited_) awaited_.emplace();
    awaited_->insert(release.access.party);
  }
  // The flag must have been cleared before the wait began, so this comes before the acquire.
  const Value seen = machine_.memory.load(flag, uintType, asAtomic(Op::exchange));
  self_.acquired.push_back(release);
  assignTo(wait.expressions[0], seen);
}

// Nothing is recursive, so each function's variables need only one place.
void WorkItem::enter(const Statement& call) {
  for (const VariableId id : machine_.code.variables[call.number]) memory_.forget(id);
  const Function& callee = kernel_.functions[call.number];
  for (size_t i = 0; i < callee.parameters.size(); ++i) {
    const Expression& argument = call.expressions[i + 1];
    store({callee.parameters[i]}, argument.type, evaluate(argument));
  }
  returns_.push_back(next_);
  next_ = machine_.code.entries[call.number];
}

void WorkItem::leaveFunction(const Statement& statement) {
  finished_ = returns_.empty();
  if (finished_) return;
  next_ = returns_.back();
  returns_.pop_back();
  const Statement& call = *machine_.code.steps[next_ - 1].statement;
  assignTo(call.expressions[0], evaluate(statement.expressions[0]));
}

Value WorkItem::evaluateElementWise(const Expression& expression) {
  std::array<Value, 4> operands{};
  for (size_t i = 0; i < expression.operands.size(); ++i)
    operands[i] = evaluate(expression.operands[i]);
  const Type from = expression.operands[0].type;
  const Type to = expression.type;
  if (to.isPointer()) return operands[0];

  Value result{};
  for (unsigned i = 0; i < to.width; ++i) {
    const Word word = operands[0][i];
    switch (expression.kind) {
      case Expression::Kind::convert: result[i] = conversion(from, to, word); break;
      case Expression::Kind::saturate: result[i] = convertSaturating(to, word); break;
      case Expression::Kind::reinterpret:
        if (from.isFloat() && std::isnan(realOf(word))) throw Undefined("the bits of a NaN");
        result[i] = decode(to, encode(from, word));
        break;
      default:
        result[i] =
            compute(expression.op, from, {word, operands[1][i], operands[2][i], operands[3][i]});
    }
  }
  return result;
}

Word WorkItem::conversion(Type from, Type to, Word word) const {
  if (from.isFloat() && to.isInteger() && !fitsIn(to, word)) {
    if (const auto chosen = machine_.conversions.find(from, to, word)) return *chosen;
  }
  return convert(from, to, word);
}

Accessor WorkItem::asAtomic(Op op) const {
  Accessor atomic = self_;
  atomic.party = Access::partyOf(op);
  return atomic;
}

Value WorkItem::update(const Expression& atomic) {
  const Pointer place = pointer(atomic.operands[0]);
  const Word operand = evaluate(atomic.operands[1])[0];
  const Accessor accessor = asAtomic(atomic.op);
  const Value old = machine_.memory.load(place, atomic.type, accessor);
  const Word exact = compute(atomic.op, {Scalar::i64}, {old[0], operand});
  machine_.memory.store(place, atomic.type, {wordOf(atomic.type, exact)}, accessor);
  return old;
}

Word WorkItem::answer(Query query, unsigned d) const {
  const Launch& launch = kernel_.launch;
  switch (query) {
    case Query::globalId: return launch.offset[d] + position_[d];
    case Query::localId: return localId_[d];
    case Query::groupId: return group_.id[d];
    case Query::globalSize: return launch.global[d];
    case Query::localSize: return group_.size[d];
    case Query::groupCount: return group_.count[d];
    case Query::globalOffset: return launch.offset[d];
    case Query::globalLinearId: return linearIn(launch.global, position_);
    case Query::subGroupId: return subGroup_;
    case Query::subGroupLocalId: return linearIn(group_.size, localId_) % limits::subGroupSize;
    case Query::subGroupCount: return (volumeOf(group_.size) - 1) / limits::subGroupSize + 1;
    default: return linearIn(group_.size, localId_);
  }
}

// Where the value lies, if it lies in memory in one piece.
std::optional<Pointer> WorkItem::placeOf(const Expression& expression) {
  using enum Expression::Kind;
  if (expression.kind == variable) return Pointer{expression.variable};
  if (expression.kind != element && expression.kind != vector) return std::nullopt;
  return pointer(expression.operands[0]);
}

std::optional<Pointer> WorkItem::placeOfPixel(const Expression& pixel) {
  Value coordinates{};
  for (size_t d = 0; d < pixel.operands.size(); ++d)
    coordinates[d] = evaluate(pixel.operands[d])[0];
  const Variable& image = kernel_.variables[pixel.variable];
  const Sampler sampler = pixel.sampler ? *kernel_.variables[*pixel.sampler].sampler : Sampler{};
  const auto index = pixelAt(*image.image, sampler, pixel.operands[0].type, coordinates);
  if (!index) return std::nullopt;
  return Pointer{pixel.variable}.plus(*index, image.type);
}

std::vector<unsigned> WorkItem::componentsOf(const Expression& part) {
  if (part.kind == Expression::Kind::swizzle) return part.components;
  const Word index = evaluate(part.operands[1])[0];
  if (index >= part.operands[0].type.width) throw Undefined("no such component");
  return {static_cast<unsigned>(index)};
}

// Only the components that are named are read: the rest may belong to other work-items.
Value WorkItem::readComponents(const Expression& part) {
  const Expression& whole = part.operands[0];
  const auto place = whole.kind == Expression::Kind::vector ? std::nullopt : placeOf(whole);
  const Value all = place ? Value{} : evaluate(whole);
  Value result{};
  for (unsigned i = 0; const size_t component : componentsOf(part)) {
    result[i++] = place ? load(place->component(whole.type, component), part.type.component(0))[0]
                        : all[component];
  }
  return result;
}

Memory& WorkItem::memoryOf(Pointer pointer) {
  const bool isOwn = kernel_.variables[pointer.variable].space == Space::privateMemory;
  return isOwn ? memory_ : machine_.memory;
}

void WorkItem::store(Pointer pointer, Type type, const Value& value) {
  memoryOf(pointer).store(pointer, type, value, self_);
}

}  // namespace weft::random
