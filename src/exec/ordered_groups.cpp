#include "exec/ordered_groups.h"

#include "exec/grid.h"
#include "exec/stopwatch.h"
#include "support/default_float_state.h"

namespace weft {
namespace {

// In nanoseconds. A thread takes more groups at once until they last this long, which makes the
// shared counter cheap. Longer runs would keep each thread waiting for the whole of the one before.
constexpr float shortestRun = 2'500;
constexpr size_t fewestRunsPerThread = 8;

class OrderedGroups {
 public:
  OrderedGroups(const KernelCall& call, size_t threads)
      : call_(call),
        grid_(call.box, {1, 1, 1}),
        longestRun_(grid_.cells() / threads / fewestRunsPerThread) {}

  bool areAllTaken() const { return next_ >= grid_.cells(); }

  void takePart() {
    // A group that was taken and not run would leave the later ones waiting for ever.
    if (areAllTaken() || !call_.reserveMemory()) return;
    const DefaultFloatState floatState(call_.floatUnits());
    for (size_t count = 1, begin = 0; (begin = next_.fetch_add(count)) < grid_.cells();) {
      const Stopwatch stopwatch;
      run(begin, std::min(begin + count, grid_.cells()));
      const bool isShort = stopwatch.nanoseconds() < shortestRun;
      count = std::max<size_t>(std::min(isShort ? 2 * count : count / 2, longestRun_), 1);
    }
    call_.releaseMemory();
  }

 private:
  void run(size_t begin, size_t end) const {
    Launch launch = call_.launch;
    const KernelCall call = {call_.variant, call_.arguments, launch, call_.box};
    const size_t step = hasUniformGroups(launch) ? end - begin : 1;
    for (; begin < end; begin += step)
      grid_.forEachBox(begin, begin + step, [&](const Box& box) {
        for (unsigned d = 0; d < 3; ++d) launch.localSize[d] = sizeOfGroup(launch, d, box.begin[d]);
        call.run(box);
      });
  }

  const KernelCall& call_;
  const Grid grid_;
  const size_t longestRun_;
  std::atomic<size_t> next_ = 0;
};

}  // namespace

void runGroupsInOrder(Executor& executor, const KernelCall& call) {
  const size_t threads = call.sharing == Sharing::never
                             ? 1
                             : std::min<size_t>(executor.concurrency(), volume(extentOf(call.box)));
  OrderedGroups groups(call, threads);
  executor.forEachChunk(
      threads, [&](uint32_t) { executor.runBlocking([&] { groups.takePart(); }); },
      /*mayBlock=*/true);
  if (!groups.areAllTaken()) call.failForMemory();
}

}  // namespace weft
