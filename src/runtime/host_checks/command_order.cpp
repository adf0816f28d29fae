#include "runtime/host_checks/command_order.h"

namespace weft {
namespace {

// Bounds the work for each command. Older ones are taken to have ended.
constexpr size_t mostPending = 512;

}  // namespace

void CommandOrder::markUpTo(OrderedCommand& command) {
  std::set<const Queue*> wholeQueues;
  std::set<const Queue*> queues;
  const auto visit = [&](OrderedCommand& reached) {
    reached.mark = mark_;
    for (const OrderedCommand::Pointer& awaited : reached.waitList) awaited->mark = mark_;
    (reached.followsAll ? wholeQueues : queues).insert(reached.queue);
  };
  ++mark_;
  visit(command);
  for (size_t index = pending_.size(); index-- > 0;) {
    OrderedCommand& earlier = *pending_[index];
    if (earlier.number < command.number &&
        (earlier.mark == mark_ || wholeQueues.contains(earlier.queue) ||
         (earlier.isBarrier && queues.contains(earlier.queue))))
      visit(earlier);
  }
}

CommandOrder::Commands CommandOrder::add(const OrderedCommand::Pointer& command) {
  if (pending_.size() == mostPending) {
    pending_.front()->waitList.clear();
    pending_.pop_front();
  }
  command->number = ++count_;
  markUpTo(*command);
  for (const OrderedCommand::Pointer& earlier : pending_) {
    if (earlier->mark != mark_) continue;
    command->gates.insert(earlier->gates.begin(), earlier->gates.end());
    command->hasHiddenOrder |= earlier->hasHiddenOrder;
  }
  Commands unordered;
  for (const OrderedCommand::Pointer& earlier : pending_)
    if (earlier->mark != mark_ && earlier->gates == command->gates && !earlier->hasHiddenOrder &&
        !command->hasHiddenOrder)
      unordered.push_back(earlier);
  pending_.push_back(command);
  return unordered;
}

CommandOrder::Commands CommandOrder::removeUpTo(OrderedCommand& command) {
  markUpTo(command);
  const bool hasHiddenOrder =
      std::ranges::any_of(pending_, [&](const OrderedCommand::Pointer& other) {
        return other->mark == mark_ && other->hasHiddenOrder;
      });
  Commands ended;
  std::erase_if(pending_, [&](const OrderedCommand::Pointer& other) {
    if (other->mark != mark_ && !hasHiddenOrder) return false;
    other->waitList.clear();
    ended.push_back(other);
    return true;
  });
  return ended;
}

CommandOrder::Commands CommandOrder::removeAllOf(const Queue& queue) {
  OrderedCommand marker;
  marker.queue = &queue;
  marker.followsAll = true;
  marker.number = UINT64_MAX;
  return removeUpTo(marker);
}

void CommandOrder::openGate(const void* userEvent) {
  for (const OrderedCommand::Pointer& command : pending_) command->gates.erase(userEvent);
}

}  // namespace weft
