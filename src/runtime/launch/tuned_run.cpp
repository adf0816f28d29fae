#include "runtime/launch/tuned_run.h"

#include <cmath>

#include "exec/grid.h"
#include "exec/stopwatch.h"
#include "runtime/scheduling/process_watch.h"
#include "support/default_float_state.h"
#include "support/settings.h"

namespace weft {
namespace {

// In nanoseconds. A shorter launch is mostly overhead, to which timing it would add.
constexpr uint32_t shortestTunedLaunch = 3'000;

// Takes slices off the front of a box.
class Slices {
 public:
  explicit Slices(const Box& box) : whole_(extentOf(box)), rest_(box) {}

  double unitsLeft() const { return volume(extentOf(rest_)); }

  // About so many units, cut at the grain, and with at least so many cells of that size.
  Box take(const Size3& grain, double units, size_t fewestCells) {
    const unsigned d = dimensionToCut(grain);
    const size_t steps = divideRoundingUp(extentOf(rest_)[d], grain[d]);
    const size_t cellsPerStep = Grid(rest_, grain).cells() / steps;
    const double wanted = std::max<double>(std::round(units / unitsLeft() * steps),
                                           divideRoundingUp(fewestCells, cellsPerStep));
    Box slice = rest_;
    if (1.5 * wanted <= steps)
      slice.end[d] = slice.begin[d] + static_cast<size_t>(wanted) * grain[d];
    rest_.begin[d] = slice.end[d];
    return slice;
  }

 private:
  // Whole rows keep the order in which the kernel would have gone through memory.
  unsigned dimensionToCut(const Size3& grain) const {
    constexpr size_t enoughSteps = 8;
    const auto stepsAlong = [&](unsigned d) { return std::min(whole_[d] / grain[d], enoughSteps); };
    return std::ranges::max({2U, 1U, 0U}, {}, stepsAlong);
  }

  Size3 whole_;
  Box rest_;
};

// Each thread needs several cells of a slice, or the others would idle through its last. Groups
// that wait for each other stay in one.
size_t fewestCellsFor(const KernelCall& call, unsigned threads) {
  if (call.keepsOrderOfGroups) return volume(extentOf(call.box));
  return threads == 1 ? 1 : 4 * threads;
}

KernelCall sliceOf(const KernelCall& call, const Variant& code, const Box& box) {
  return {code, call.arguments, call.launch, box, call.sharing, call.keepsOrderOfGroups};
}

bool isWorthTiming(const KernelCall& call, const Pace& pace) {
  return pace.picosecondsPerItem.load(std::memory_order_relaxed) == 0 ||
         expectedNanoseconds(pace, volume(call.launch.globalSize)) >= shortestTunedLaunch;
}

// On a worker, which the kernel then does without. An exit waits a moment for it, or a short
// program would never get the code that it has earned.
void compileMeanwhile(Executor& executor, std::function<void()> compilation) {
  if (!compilation || ProcessWatch::isExiting()) return;
  try {
    executor.post([compilation = std::move(compilation)] {
      const ProcessWatch::Task task;
      if (!ProcessWatch::isExiting()) compilation();
    });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the launch needs no thread.
  }
}

void runInRotation(Executor& executor, TunedVariant& variant, const KernelCall& call, Pace& pace) {
  constexpr double sliceCount = 7;
  Slices slices(call.box);
  for (const double units = slices.unitsLeft() / sliceCount; slices.unitsLeft() > 0;)
    runKernel(executor,
              sliceOf(call, variant.nextInRotation(),
                      slices.take({1, 1, 1}, units, fewestCellsFor(call, 1))),
              pace);
}

}  // namespace

void runTuned(Executor& executor, TunedVariant& variant, const KernelCall& call, Pace& pace) {
  static const bool rotates = settings().tuning == TuningMode::rotating;
  if (variant.isSettled() || (!rotates && !isWorthTiming(call, pace)))
    return runKernel(executor, call, pace);
  const DefaultFloatState floatState;
  if (rotates) return runInRotation(executor, variant, call, pace);
  const unsigned threads = executor.concurrency();
  Slices slices(call.box);
  const size_t fewestCells = fewestCellsFor(call, threads);
  std::optional<TunedVariant::Session> session =
      TunedVariant::Session::tryOpen(variant, {threads, slices.unitsLeft(), fewestCells});
  if (!session) return runKernel(executor, call, pace);

  // The first launch may take any time at all, and its first work-items may be no guide.
  double mostUnits = session->nanosecondsPerUnit() > 0 ? INFINITY : slices.unitsLeft() / 64;
  while (slices.unitsLeft() > 0) {
    compileMeanwhile(executor, session->takeCompilation());
    const TunedVariant::Slice slice = session->nextSlice();
    const double units = std::min(slice.nanoseconds / session->nanosecondsPerUnit(), mostUnits);
    const Box box = slices.take(slice.grain, units, fewestCells);
    const Stopwatch stopwatch;
    runKernel(executor, sliceOf(call, slice.code, box), pace);
    session->record(stopwatch.nanoseconds(), volume(extentOf(box)));
    mostUnits *= 8;
  }
}

}  // namespace weft
