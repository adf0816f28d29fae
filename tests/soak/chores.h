// What the threads of the soak test do. Each chore checks its results and releases what it makes.
#pragma once

#include <span>

#include "support/rig.h"

namespace weft::test {

// What all the threads use at once.
struct Shared {
  Shared();

  Rig rig;
  ProgramHandle program;
  QueueHandle unorderedQueue;
};

struct Chore {
  const char* name;
  // `number` is random. Throws if a call fails or a result is wrong.
  void (*perform)(const Shared& shared, int number);
};

std::span<const Chore> chores();

}  // namespace weft::test
