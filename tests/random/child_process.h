// Runs the driver in a child process. Windows has no fork, so there a crash or a hang ends the
// test.
#pragma once

#include <functional>
#include <memory>

#include "random/trial.h"

namespace weft::random {

Verdict inChildProcess(const std::function<Verdict()>& work);

// For the child, from now on.
void limitTime(unsigned seconds);

std::shared_ptr<void> bytesSharedWithChildren(size_t count);

// A value that a child process can leave for its parent, even if it crashes.
template <typename T>
std::shared_ptr<T> sharedWithChildren() {
  const std::shared_ptr<void> bytes = bytesSharedWithChildren(sizeof(T));
  return {bytes, new (bytes.get()) T()};
}

}  // namespace weft::random
