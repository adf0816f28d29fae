// Runs part of a test in a copy of its process.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include "support/processes.h"
#include "support/usage.h"

namespace weft::test {

inline bool inForkedChild(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) endProcessInTwoMinutes(), _exit(body() ? 0 : 1);
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace weft::test
