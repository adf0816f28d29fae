#include "exec/task_list.h"

#include <utility>

namespace weft {
namespace {

using Task = TaskList::Task;

// Looks first, so that threads that find nothing leave the cache line shared.
Task* takeChain(std::atomic<Task*>& chain) {
  return chain.load(std::memory_order_relaxed) ? chain.exchange(nullptr) : nullptr;
}

Task* reversed(Task* chain) {
  Task* result = nullptr;
  while (chain) {
    Task* const rest = std::exchange(chain->next, result);
    result = std::exchange(chain, rest);
  }
  return result;
}

Task* joined(Task* front, Task* back) {
  Task** end = &front;
  while (*end) end = &(*end)->next;
  *end = back;
  return front;
}

}  // namespace

TaskList::~TaskList() {
  while (take()) {
  }
}

void TaskList::add(std::unique_ptr<Task> task) noexcept {
  Task* const added = task.release();
  added->next = newestFirst_.load(std::memory_order_relaxed);
  while (!newestFirst_.compare_exchange_weak(added->next, added)) {
  }
}

std::unique_ptr<Task> TaskList::take() noexcept {
  Task* first = takeChain(oldestFirst_);
  if (!first) first = reversed(takeChain(newestFirst_));
  if (!first) return nullptr;
  // Another thread may have put the rest of its own chain back meanwhile.
  for (Task* rest = first->next; rest; rest = joined(rest, takeChain(oldestFirst_)))
    if (Task* none = nullptr; oldestFirst_.compare_exchange_strong(none, rest)) break;
  return std::unique_ptr<Task>(first);
}

}  // namespace weft
