#include "exec/executor.h"

#include <utility>

#include "exec/thread_pool.h"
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
  std::shared_ptr<ThreadPool> pool;
};

Executor::Executor() : concurrency_(cpuTopology().concurrency) {}

Executor::Executor(Cpus cpus) : pinnedCpus_(std::move(cpus)), concurrency_(pinnedCpus_.size()) {}

Executor::~Executor() {
  const Started* started = started_.load();
  if (!started || started->generation != processGeneration()) return;
  started->pool->stop();
  delete started;
}

ThreadPool& Executor::pool() {
  Started* current = started_.load(std::memory_order_acquire);
  const unsigned generation = processGeneration();
  if (current && current->generation == generation) [[likely]]
    return *current->pool;

  // A parent's pool is abandoned, not destroyed: its threads are gone and may have held its lock.
  auto fresh = std::make_unique<Started>(
      Started{generation, std::make_shared<ThreadPool>(concurrency_, pinnedCpus_)});
  if (started_.compare_exchange_strong(current, fresh.get())) current = fresh.release();
  return *current->pool;
}

void Executor::post(std::function<void()> task) { pool().post(std::move(task)); }

bool Executor::helpUntil(const void* client, FunctionRef<bool()> isDone) {
  return pool().helpUntil(client, isDone);
}

bool Executor::wouldMoveCaller() const {
  if (!isPinned()) return false;
  const Started* started = started_.load(std::memory_order_acquire);
  return !started || !started->pool->hasCallingThread();
}

void Executor::runBlocking(FunctionRef<void()> work) { pool().runBlocking(work); }

void Executor::forEachChunk(uint32_t count, FunctionRef<void(uint32_t)> body, bool mayBlock) {
  pool().forEachChunk(count, {body, currentClient, mayBlock});
}

}  // namespace weft
