#include "random/interpreter.h"

#include <algorithm>

#include "random/work_item.h"
#include "support/limits.h"

namespace weft::random {
namespace {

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

void performCollective(const Statement& statement, std::span<WorkItem> items) {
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

// Until each has finished or reached a barrier or a collective. Returns that statement, if any.
const Statement* runToMeeting(std::span<WorkItem> items) {
  for (bool moved = true; moved;) {
    moved = false;
    for (WorkItem& item : items) moved |= item.resume();
  }
  const WorkItem* first = nullptr;
  for (const WorkItem& item : items) {
    if (item.isFinished()) continue;
    if (!item.meeting()) throw Undefined("a wait never ends, or is for a later group");
    if (!first) first = &item;
    if (!item.isAtSamePlaceAs(*first)) throw Undefined("work-items part at a barrier");
  }
  return first ? first->meeting() : nullptr;
}

// A work-item that waits holds up its whole sub-group, so those that take part must be of one mind.
void checkWaits(std::span<const WorkItem> items) {
  const WorkItem* last = nullptr;
  for (const WorkItem& item : items) {
    if (!item.awaited()) continue;
    if (last && last->subGroup() == item.subGroup() && last->awaited() != item.awaited())
      throw Undefined("the work-items of a sub-group wait for different things");
    last = &item;
  }
}

std::vector<Release> acquiredByAny(std::span<const WorkItem> items) {
  std::vector<Release> all;
  for (const WorkItem& item : items) {
    for (const Release& release : item.acquired())
      if (std::ranges::find(all, release) == all.end()) all.push_back(release);
  }
  return all;
}

void runGroup(Machine& machine, const Group& group) {
  for (VariableId id = 0; id < machine.kernel.variables.size(); ++id) {
    if (machine.kernel.variables[id].space == Space::local) machine.memory.forget(id);
  }
  std::erase_if(machine.releases,
                [](const auto& entry) { return entry.second.space == Space::local; });
  std::vector<WorkItem> items;
  items.reserve(volumeOf(group.size));
  for (size_t i = 0; i < volumeOf(group.size); ++i) items.emplace_back(machine, group, i);

  while (const Statement* meeting = runToMeeting(items)) {
    if (meeting->kind == Statement::Kind::collective) {
      if (std::ranges::any_of(items, &WorkItem::isFinished))
        throw Undefined("a work-item returns before a collective");
      performCollective(*meeting, items);
    }
    const std::vector<Release> acquired = acquiredByAny(items);
    for (WorkItem& item : items) item.leaveMeeting(acquired);
  }
  checkWaits(items);
}

}  // namespace

Buffers interpret(const Kernel& kernel, const EdgeConversions& conversions) {
  Machine machine = {kernel, conversions, FlatCode(kernel), Memory(kernel)};
  const Size3& global = kernel.launch.global;
  const Size3 local = kernel.launch.local.value_or(global);
  Group group = {.count = kernel.launch.groups()};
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
    if (!argument.sameAs) buffers[id] = machine.memory.contentsOf(id);
  }
  return buffers;
}

}  // namespace weft::random
