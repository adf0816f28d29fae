#include "compiler/plan/core_model.h"

#include "compiler/versions/llvm.h"

namespace weft {

using namespace llvm;

namespace {

DenseMap<const Value*, size_t> placesOf(ArrayRef<TimedStep> steps) {
  DenseMap<const Value*, size_t> places;
  for (auto [place, step] : enumerate(steps)) places[step.instruction] = place;
  return places;
}

// Null unless exactly one of the steps uses it.
const Instruction* soleUser(const Instruction& value,
                            const DenseMap<const Value*, size_t>& places) {
  const Instruction* found = nullptr;
  for (const User* user : value.users())
    if (places.contains(user) && std::exchange(found, cast<Instruction>(user))) return nullptr;
  return found;
}

// Where a loop's sums alone overflow the registers, each update of those left in memory is a store.
float cyclesOfStoredSums(ArrayRef<TimedStep> steps, const DenseMap<const Value*, size_t>& places,
                         float available, float excess, const OperationCosts& costs) {
  constexpr float cyclesOfStore = 1;
  float sums = 0;
  float updates = 0;
  for (const TimedStep& step : steps) {
    if (!isa<PHINode>(step.instruction)) continue;
    const Instruction* sum = step.instruction;
    float length = 0;
    do {
      sum = soleUser(*sum, places);
      ++length;
    } while (sum && !isa<PHINode>(sum));
    if (sum != step.instruction) continue;
    sums += costs.registersOf(*sum);
    updates += (length - 1) * costs.registersOf(*sum);
  }
  return sums > available ? cyclesOfStore * updates * std::min(excess / sums, 1.0F) : 0;
}

}  // namespace

// Memory and arithmetic have separate ports, but share the rest of the core.
float busyCycles(ArrayRef<TimedStep> steps, bool isScalar) {
  std::array<float, 2> ports = {};
  for (const TimedStep& step : steps)
    ports[step.instruction->mayReadOrWriteMemory()] += step.frequency * step.cost.cycles;
  const auto [lighter, heavier] = std::ranges::minmax(ports);
  return heavier + (isScalar ? 0.8F : 0.3F) * lighter;
}

float spillCycles(ArrayRef<TimedStep> steps, float standing, const OperationCosts& costs) {
  const DenseMap<const Value*, size_t> places = placesOf(steps);
  // An invariant can stay in memory at half the cost.
  SmallPtrSet<const Value*, 16> invariants;
  for (const TimedStep& step : steps)
    for (const Value* operand : step.instruction->operands())
      if (isa<Instruction>(operand) && !isa<PHINode>(step.instruction) &&
          !places.contains(operand) && invariants.insert(operand).second)
        standing += 0.5F * costs.registersOf(*operand);

  const float available = costs.registers() - 1;
  std::vector<float> freed(steps.size() + 1);
  float live = standing;
  float peak = 0;
  float cycles = 0;
  for (auto [place, step] : enumerate(steps)) {
    size_t lastUse = place + 1;
    for (const User* user : step.instruction->users()) {
      const size_t use = lookUpOr(places, user, place + 1);
      lastUse = std::max(lastUse, use > place ? use : steps.size());
    }
    const float own = costs.registersOf(*step.instruction);
    live += own - freed[place];
    freed[lastUse] += own;
    if (live <= available) continue;
    peak = std::max(peak, step.frequency * (live - available));
    cycles += 0.35F * step.frequency * own * (1 - available / live);
  }
  // In a tight loop, each register too many is stored and loaded in every iteration.
  return std::max({cycles, 2.5F * peak, cyclesOfStoredSums(steps, places, available, peak, costs)});
}

float cyclesInOrder(ArrayRef<TimedStep> steps, float busy, bool isCarried, float window) {
  float total = 0;
  for (const TimedStep& step : steps) total += step.frequency * step.cost.cycles;
  if (total == 0) return busy;
  const DenseMap<const Value*, size_t> places = placesOf(steps);
  std::vector<float> ready(steps.size());
  struct Started {
    float work;  // Of the steps up to this one.
    float time;
  };
  std::vector<Started> started;
  size_t oldest = 0;
  float work = 0;
  float now = 0;
  float last = 0;

  // The first half of the passes fills the window.
  const int half = std::clamp<int>(2 * window / busy, 1, 16);
  float halfTime = 0;
  for (int pass = 0; pass < 2 * half; ++pass) {
    if (pass == half) halfTime = last;
    for (auto [place, step] : enumerate(steps)) {
      const float cycles = step.frequency * step.cost.cycles * busy / total;
      for (; oldest < started.size() && started[oldest].work < work - window; ++oldest)
        now = std::max(now, started[oldest].time);
      float start = now;
      for (const Value* operand : step.instruction->operands())
        if (const size_t from = lookUpOr(places, operand, SIZE_MAX);
            from < place || (isCarried && from != SIZE_MAX))
          start = std::max(start, ready[from]);
      ready[place] = start + step.frequency * step.cost.latency;
      started.push_back({work += cycles, start});
      now += cycles;
      last = std::max({last, now, start});
    }
  }
  // Whichever bound is the nearer still gets in the way of the other.
  return std::max((last - halfTime) / half, busy) + 0.15F * busy;
}

}  // namespace weft
