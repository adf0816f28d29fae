// Tasks that any thread can add and take without a lock, in about the order in which they came.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

namespace weft {

class TaskList {
 public:
  struct Task {
    std::function<void()> run;
    Task* next = nullptr;
  };

  ~TaskList();

  void add(std::unique_ptr<Task> task) noexcept;
  // Null if there is none, and for the moment in which another thread is taking one.
  std::unique_ptr<Task> take() noexcept;

 private:
  // A thread takes a whole chain before it reads a link, so no other can free what it looks at.
  std::atomic<Task*> newestFirst_ = nullptr;
  std::atomic<Task*> oldestFirst_ = nullptr;  // These came before the others.
};

}  // namespace weft
