#include "runtime/children/family.h"

#include "os/timer.h"
#include "runtime/checks/launch_checker.h"
#include "runtime/children/running_kernel.h"
#include "runtime/memory/block_pool.h"
#include "support/error.h"

namespace weft {
namespace {

// Generated code needs its arguments aligned.
auto alignedCopy(std::span<const std::byte> bytes) {
  const size_t size = std::max<size_t>(bytes.size(), 1);
  const auto release = [size](std::byte* block) { freeBlock(block, size); };
  std::unique_ptr<std::byte, decltype(release)> copy(static_cast<std::byte*>(allocateBlock(size)),
                                                     release);
  std::ranges::copy(bytes, copy.get());
  return copy;
}

double workOf(const Child& child) { return child.launch ? child.launch->range.workItems() : 0; }

}  // namespace

Family::Family(const Heritage& heritage)
    : heritage_(heritage), paces_(heritage.executable.program().blocks.size()) {}

void Family::runChildren() {
  reportRefusal();
  for (std::list<Child> wave; !(wave = graph_.takeReady()).empty();) {
    runWave(wave);
    reportRefusal();
  }
  if (failure_) std::rethrow_exception(failure_);
  require(graph_.waitingCount() == 0, CL_OUT_OF_RESOURCES,
          "{} of the commands that the kernel enqueued can never run: they wait for a user event "
          "that was not set, or for an ancestor",
          graph_.waitingCount());
}

// A child with more than one thread's share of the wave gets all the threads, if it can use more of
// them than the wave could. The others get one each, side by side.
void Family::runWave(std::list<Child>& wave) {
  Executor& executor = heritage_.device.executor();
  double total = 0;
  for (const Child& child : wave) total += workOf(child);
  const double launches =
      std::ranges::count_if(wave, [](const Child& child) { return workOf(child) > 0; });
  std::vector<Child*> small;
  for (Child& child : wave) {
    if (workOf(child) * executor.concurrency() > total && workOf(child) >= launches)
      run(child, Sharing::asNeeded);
    else
      small.push_back(&child);
  }
  if (!small.empty())
    executor.forEachChunk(
        small.size(), [&](uint32_t i) { run(*small[i], Sharing::never); }, /*mayBlock=*/true);
}

void Family::run(Child& child, Sharing sharing) noexcept {
  if (child.hasEvent) child.started = timerNanoseconds();
  try {
    require(child.status == CL_COMPLETE, child.status,
            "a command that the kernel enqueued waits for an event that failed");
    if (child.launch) launch(child, sharing);
  } catch (...) {
    child.status = CL_OUT_OF_RESOURCES;
    if (!hasFailed_.test_and_set()) failure_ = std::current_exception();
  }
  if (child.hasEvent) child.ended = timerNanoseconds();
  graph_.finish(child);
}

void Family::launch(const Child& child, Sharing sharing) {
  const auto& [index, range, arguments] = *child.launch;
  Executable& executable = heritage_.executable;
  PreparedRange prepared(range, arguments.alignedLocalBytes());
  prepared.chooseVariants(executable, executable.program().indexOfBlock(index),
                          {.launch = prepared.launch(),
                           .hasSmallBuffers = false,
                           .nanoseconds = expectedNanoseconds(paces_[index], range.workItems())});
  std::unique_ptr<LaunchChecker> checker;
  if (heritage_.checker)
    checker = std::make_unique<LaunchChecker>(*heritage_.checker, block(index), arguments);
  RunningKernel instance(*this, block(index), child.completion);
  prepared.run({heritage_.device.executor(), heritage_.context,
                alignedCopy(arguments.block()).get(), paces_[index], sharing, checker.get(),
                &instance});
}

void Family::noteRefusal(const char* function) noexcept {
  if (const char* none = nullptr; refusedFunction_.compare_exchange_strong(none, function))
    refusal_ = std::current_exception();
}

void Family::reportRefusal() {
  try {
    if (refusal_) std::rethrow_exception(std::exchange(refusal_, {}));
  } catch (...) {
    heritage_.errors.reportException(refusedFunction_);
  }
}

}  // namespace weft
