#include "exec/executor.h"

#include <utility>

#include "exec/crew.h"
#include "os/cpu_topology.h"
#include "os/generation.h"

namespace weft {

namespace {

thread_local const void* currentClient = nullptr;

}  // namespace

ScopedClient::ScopedClient(const void* client) : outer_(std::exchange(currentClient, client)) {}

ScopedClient::~ScopedClient() { currentClient = outer_; }

struct Executor::Started {
  unsigned generation;
  std::shared_ptr<Crew> crew;
};

Executor::Executor() : concurrency_(cpuTopology().concurrency) {}

Executor::Executor(Cpus cpus) : pinnedCpus_(std::move(cpus)), concurrency_(pinnedCpus_.size()) {}

Executor::~Executor() {
  const Started* started = started_.load();
  if (!started || started->generation != processGeneration()) return;
  started->crew->dismiss();
  delete started;
}

Crew& Executor::crew() {
  Started* current = started_.load(std::memory_order_acquire);
  const unsigned generation = processGeneration();
  if (current && current->generation == generation) [[likely]]
    return *current->crew;

  // A parent's crew is abandoned, not destroyed: its threads are gone and may have held its lock.
  // The same goes for TBB's workers, which the child therefore does without.
  auto fresh = std::make_unique<Started>(
      Started{generation, std::make_shared<Crew>(concurrency_, pinnedCpus_,
                                                 /*mayBorrow=*/generation == firstGeneration)});
  if (started_.compare_exchange_strong(current, fresh.get())) current = fresh.release();
  return *current->crew;
}

void Executor::post(std::function<void()> task) { crew().post(std::move(task)); }

bool Executor::helpUntil(const void* client, FunctionRef<bool()> isDone) {
  return crew().helpUntil(client, isDone);
}

void Executor::runBlocking(FunctionRef<void()> work) { crew().runBlocking(work); }

void Executor::forEachChunk(uint32_t count, FunctionRef<void(uint32_t)> body) {
  crew().forEachChunk(count, {body, currentClient});
}

}  // namespace weft
