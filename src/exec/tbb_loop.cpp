#include "exec/tbb_loop.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <tuple>

#include "exec/tbb_call.h"
#include "exec/try_decrement.h"
#include "support/default_float_state.h"

namespace weft {

using Context = tbb::task_group_context;

struct TbbLoop::Arena {
  explicit Arena(unsigned threads) : arena(threads, /*reserved_for_masters=*/threads) {
    arena.initialize();
  }

  tbb::task_arena arena;
  // Isolated, since the application may call from a task of its own and cancel that.
  Context context{Context::isolated, Context::concurrent_wait};
  tbb::task_group group{context};
};

TbbLoop::TbbLoop(unsigned threads) : threads_(threads), freeSlots_(threads) {}

TbbLoop::~TbbLoop() {
  const CallIntoTbb call;
  if (call.isAllowed())
    arena_.reset();
  else
    std::ignore = arena_.release();
}

bool TbbLoop::prepare() noexcept try {
  hasFailed_ = false;
  if (arena_) return true;
  static constinit std::atomic<unsigned> loopsUntilStart = loopsBeforeStart;
  if (tryDecrement(loopsUntilStart)) return false;
  const CallIntoTbb call;
  // An arena gives its threads the floating-point modes of its creator.
  const DefaultFloatState floatState;
  if (call.isAllowed()) arena_ = std::make_unique<Arena>(threads_);
  return call.isAllowed();
} catch (const std::exception&) {
  return false;
}

bool TbbLoop::takePart(FunctionRef<std::optional<Chunks>()> take,
                       FunctionRef<void(uint32_t)> body) noexcept {
  std::optional<CallIntoTbb> call(std::in_place);
  // A full arena would have this thread wait for a worker.
  if (!call->isAllowed() || !tryDecrement(freeSlots_)) return false;
  const auto runRanges = [&] {
    // An exit has to wait for a thread to get in, but not for a kernel.
    call.reset();
    try {
      while (const std::optional<Chunks> chunks = take()) {
        Context context(Context::isolated);
        tbb::parallel_for(chunks->begin, chunks->end, body, context);
      }
    } catch (const std::exception&) {
      hasFailed_ = true;
    }
  };
  try {
    // In switching modes, oneTBB would clear the application's status flags.
    const DefaultFloatState floatState;
    arena_->arena.execute([&] { arena_->group.run_and_wait(runRanges); });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `call` tells of it.
  }
  ++freeSlots_;
  return !call;
}

}  // namespace weft
