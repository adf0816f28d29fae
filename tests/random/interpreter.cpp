#include "random/interpreter.h"

#include <algorithm>
#include <cmath>

#include "random/flat_code.h"
#include "support/limits.h"

namespace weft::random {
namespace {

constexpr size_t evaluationLimit = 4'000'000;

// Who touched a cell, and between which barriers.
struct Access {
  static constexpr int64_t several = -1;
  // Atomic operations of one kind do not race with each other, so they count as one party.
  static int64_t partyOf(Op atomic) { return several - 1 - static_cast<int>(atomic); }

  bool isByOther(const Access& now) const { return phase == now.phase && party != now.party; }
  void add(const Access& now) { *this = isByOther(now) ? Access{several, phase} : now; }

  int64_t party = 0;
  int64_t phase = -1;
};

struct Cell {
  std::optional<Value> value;
  Access read, written;
};

// Cells for each variable. They are added as they are touched.
using Memory = std::vector<std::vector<Cell>>;

struct Pointer {
  VariableId variable;
  size_t index;
};

// What the work-items of a launch share.
struct Machine {
  const Kernel& kernel;
  FlatCode code;
  Memory memory;
  int64_t phase = 0;
  size_t evaluations = 0;
};

Size3 positionIn(const Size3& size, size_t linear) {
  return {linear % size[0], linear / size[0] % size[1], linear / size[0] / size[1]};
}

size_t linearIn(const Size3& size, const Size3& position) {
  return (position[2] * size[1] + position[1]) * size[0] + position[0];
}

struct Group {
  Size3 id, size, count;
  Size3 origin;  // Without the global offset.
};

class WorkItem {
 public:
  WorkItem(Machine& machine, const Group& group, size_t localLinearId)
      : machine_(machine),
        kernel_(machine.kernel),
        group_(group),
        localId_(positionIn(group.size, localLinearId)) {
    for (int d = 0; d < 3; ++d) position_[d] = group.origin[d] + localId_[d];
    party_ = linearIn(kernel_.launch.global, position_);
  }

  // Runs to the next barrier or collective and returns it, or returns null at the end.
  const Statement* resume() {
    memory_.resize(kernel_.variables.size());
    while (!finished_) {
      const Step& step = machine_.code.steps[next_++];
      if (step.kind != Step::Kind::perform) {
        steer(step);
      } else if (!perform(*step.statement)) {
        return step.statement;
      }
    }
    memory_.clear();
    return nullptr;
  }

  bool isAtSamePlaceAs(const WorkItem& other) const {
    return next_ == other.next_ && returns_ == other.returns_;
  }

  Value evaluate(const Expression& expression) {
    using enum Expression::Kind;
    if (++machine_.evaluations > evaluationLimit) throw Undefined("it runs for too long");
    const auto& operands = expression.operands;
    Value result{};
    switch (expression.kind) {
      case literal: std::fill_n(result.begin(), expression.type.width, expression.word); break;
      case query: return {answer(expression.query, expression.word)};
      case variable: return load({expression.variable, 0}, party_);
      case address: {
        const bool indirect = kernel_.variables[expression.variable].type.isPointer();
        result = indirect ? load({expression.variable, 0}, party_) : Value{expression.variable};
        result[1] += evaluate(operands[0])[0];
        break;
      }
      case element: return load(pointer(operands[0]), party_);
      case vector: {
        const auto [array, first] = pointer(operands[0]);
        for (unsigned i = 0; i < expression.type.width; ++i)
          result[i] = load({array, first + i}, party_)[0];
        break;
      }
      case swizzle: {
        const Value whole = evaluate(operands[0]);
        std::ranges::transform(expression.components, result.begin(),
                               [&](unsigned i) { return whole[i]; });
        break;
      }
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

  void assignTo(const Expression& target, const Value& value) {
    using enum Expression::Kind;
    if (target.kind == variable) {
      store({target.variable, 0}, value, party_);
    } else if (target.kind == element) {
      store(pointer(target.operands[0]), value, party_);
    } else if (target.kind == vector) {
      const auto [array, first] = pointer(target.operands[0]);
      for (unsigned i = 0; i < target.type.width; ++i)
        store({array, first + i}, {value[i]}, party_);
    } else {
      Value whole = evaluate(target.operands[0]);
      for (unsigned i = 0; i < target.type.width; ++i) whole[target.components[i]] = value[i];
      assignTo(target.operands[0], whole);
    }
  }

 private:
  void steer(const Step& step) {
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

  // Returns false if the statement needs the rest of the group.
  bool perform(const Statement& statement) {
    const auto& expressions = statement.expressions;
    switch (statement.kind) {
      case Statement::Kind::assign: assignTo(expressions[0], evaluate(expressions[1])); return true;
      case Statement::Kind::discard: evaluate(expressions[0]); return true;
      case Statement::Kind::call: enter(statement); return true;
      case Statement::Kind::leave: leave(statement); return true;
      default: return false;
    }
  }

  // Nothing is recursive, so each function's variables need only one place.
  void enter(const Statement& call) {
    for (const VariableId id : machine_.code.variables[call.number]) memory_[id].clear();
    const Function& callee = kernel_.functions[call.number];
    for (size_t i = 0; i < callee.parameters.size(); ++i) {
      store({callee.parameters[i], 0}, evaluate(call.expressions[i + 1]), party_);
    }
    returns_.push_back(next_);
    next_ = machine_.code.entries[call.number];
  }

  void leave(const Statement& statement) {
    finished_ = returns_.empty();
    if (finished_) return;
    next_ = returns_.back();
    returns_.pop_back();
    const Statement& call = *machine_.code.steps[next_ - 1].statement;
    assignTo(call.expressions[0], evaluate(statement.expressions[0]));
  }

  Value evaluateElementWise(const Expression& expression) {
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
        case Expression::Kind::convert: result[i] = convert(from, to, word); break;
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

  Value update(const Expression& atomic) {
    const Pointer place = pointer(atomic.operands[0]);
    const Word operand = evaluate(atomic.operands[1])[0];
    const Value old = load(place, Access::partyOf(atomic.op));
    const Word exact = compute(atomic.op, {Scalar::i64}, {old[0], operand});
    store(place, {wordOf(atomic.type, exact)}, Access::partyOf(atomic.op));
    return old;
  }

  Word answer(Query query, unsigned d) const {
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
      default: return linearIn(group_.size, localId_);
    }
  }

  bool holds(const Expression& condition) { return evaluate(condition)[0] != 0; }

  Pointer pointer(const Expression& expression) {
    const Value value = evaluate(expression);
    return {value[0], value[1]};
  }

  Cell& cellAt(Pointer pointer) {
    const Variable& variable = kernel_.variables[pointer.variable];
    if (variable.sameAs) return cellAt({*variable.sameAs, pointer.index});
    if (pointer.index >= std::max<size_t>(variable.length, 1)) throw Undefined("out of bounds");
    const bool isOwn = variable.space == Space::privateMemory;
    std::vector<Cell>& cells = (isOwn ? memory_ : machine_.memory)[pointer.variable];
    while (cells.size() <= pointer.index) {
      cells.push_back(variable.contents.empty() ? Cell{} : Cell{variable.contents[cells.size()]});
    }
    return cells[pointer.index];
  }

  // The barriers that are generated order local memory only.
  Access accessBy(int64_t party, Pointer pointer) const {
    return {party, kernel_.variables[pointer.variable].space == Space::local ? machine_.phase : 0};
  }

  Value load(Pointer pointer, int64_t party) {
    Cell& cell = cellAt(pointer);
    const Access now = accessBy(party, pointer);
    if (!cell.value) throw Undefined("a read of what was never written");
    if (cell.written.isByOther(now)) throw Undefined("a read races with a write");
    cell.read.add(now);
    return *cell.value;
  }

  // Real kernels often let many work-items store the same value, so that is let pass.
  void store(Pointer pointer, const Value& value, int64_t party) {
    Cell& cell = cellAt(pointer);
    const Access now = accessBy(party, pointer);
    if (cell.read.isByOther(now) || (cell.written.isByOther(now) && cell.value != value)) {
      throw Undefined("a write races with another access");
    }
    cell.written.add(now);
    cell.value = value;
  }

  Machine& machine_;
  const Kernel& kernel_;
  const Group& group_;
  Size3 localId_;
  Size3 position_;
  int64_t party_;
  Memory memory_;
  size_t next_ = 0;
  std::vector<size_t> returns_;
  bool finished_ = false;
};

// The values are unsigned.
std::vector<Word> resultsOf(const Collective& collective, Type type, std::span<const Word> values,
                            std::span<const size_t> sources) {
  using enum Collective::Fold;
  std::vector<Word> running = {collective.op == Op::min ? wordOf(type, -1) : 0};
  for (const Word value : values)
    running.push_back(compute(collective.op, type, {running.back(), value}));
  std::vector<Word> results(values.size());
  for (size_t i = 0; i < values.size(); ++i) {
    switch (collective.fold) {
      case reduce: results[i] = running.back(); break;
      case scanInclusive: results[i] = running[i + 1]; break;
      case scanExclusive: results[i] = running[i]; break;
      case broadcast:
        if (sources[i] != sources[0]) throw Undefined("a broadcast from several lanes");
        [[fallthrough]];
      case shuffle: results[i] = values[sources[i]]; break;
      case ballot:
        for (Word& votes : results) votes |= (values[i] & 1) << i;
    }
  }
  return results;
}

void exchange(const Statement& statement, std::span<WorkItem> items) {
  const Type type = statement.expressions[1].type;
  const size_t span = statement.collective.wholeGroup ? items.size() : limits::subGroupSize;
  for (size_t first = 0; first < items.size(); first += span) {
    const auto members = items.subspan(first, std::min(span, items.size() - first));
    std::vector<Word> values;
    std::vector<size_t> sources;
    for (WorkItem& item : members) {
      values.push_back(item.evaluate(statement.expressions[1])[0]);
      sources.push_back(item.evaluate(statement.expressions[2])[0] % members.size());
    }
    const std::vector<Word> results = resultsOf(statement.collective, type, values, sources);
    for (size_t i = 0; i < members.size(); ++i)
      members[i].assignTo(statement.expressions[0], {results[i]});
  }
}

void runGroup(Machine& machine, const Group& group) {
  for (VariableId id = 0; id < machine.memory.size(); ++id) {
    if (machine.kernel.variables[id].space == Space::local) machine.memory[id].clear();
  }
  std::vector<WorkItem> items;
  items.reserve(volumeOf(group.size));
  for (size_t i = 0; i < volumeOf(group.size); ++i) items.emplace_back(machine, group, i);

  while (true) {
    const Statement* meeting = nullptr;
    std::vector<const WorkItem*> waiting;
    for (WorkItem& item : items) {
      const Statement* reached = item.resume();
      if (!reached) continue;
      meeting = reached;
      waiting.push_back(&item);
      if (!item.isAtSamePlaceAs(*waiting[0])) throw Undefined("work-items part at a barrier");
    }
    if (!meeting) return;
    if (meeting->kind == Statement::Kind::barrier) {
      ++machine.phase;
    } else if (waiting.size() < items.size()) {
      throw Undefined("a work-item returns before a collective");
    } else {
      exchange(*meeting, items);
    }
  }
}

}  // namespace

Buffers interpret(const Kernel& kernel) {
  Machine machine = {kernel, FlatCode(kernel), Memory(kernel.variables.size())};
  const Size3& global = kernel.launch.global;
  const Size3 local = kernel.launch.local.value_or(global);
  Group group{};
  for (int d = 0; d < 3; ++d) group.count[d] = (global[d] + local[d] - 1) / local[d];
  for (size_t i = 0; i < volumeOf(group.count); ++i) {
    group.id = positionIn(group.count, i);
    for (int d = 0; d < 3; ++d) {
      group.origin[d] = group.id[d] * local[d];
      group.size[d] = std::min(local[d], global[d] - group.origin[d]);
    }
    runGroup(machine, group);
  }

  Buffers buffers;
  for (const VariableId id : kernel.functions[0].parameters) {
    const Variable& argument = kernel.variables[id];
    if (argument.space != Space::global && argument.space != Space::constant) continue;
    if (argument.sameAs) continue;
    for (const Cell& cell : machine.memory[id]) buffers[id].push_back(*cell.value);
    if (buffers[id].empty()) buffers[id].push_back(argument.contents[0]);
  }
  return buffers;
}

}  // namespace weft::random
