#include "compiler/plan/choose_plan.h"

#include <numeric>

#include "compiler/analysis/derive_ids.h"
#include "compiler/analysis/streams.h"
#include "compiler/plan/choose_strip.h"
#include "compiler/plan/estimate.h"
#include "compiler/plan/rank_plans.h"
#include "compiler/plan/walk_order.h"
#include "support/limits.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned mostRows = 8;
// What the classes of VariantKey::extent are taken to stand for.
constexpr unsigned shortExtent = 16;
constexpr float usualLongExtent = 1024;
constexpr float usualLinearExtent = 16384;
// The odds that a range of round sizes goes on past the end of its data.
constexpr float paddingOdds = 0.2;
// In instructions.
constexpr float smallSize = 300;
constexpr float largeSize = 2000;
// The fallback is like the narrowest plan, but its masks make it this many times as slow.
constexpr float fallbackSlowdown = 2;
// One masked form is half the code of two, so it may be this many times as slow.
constexpr float singleFormSlack = 1.04;
// Programs mostly lay out their data along the first dimension, in more ways than are seen.
constexpr float otherDimensionRisk = 1.1;
// LLVM makes poor code of packets that fill less than a register.
constexpr float narrowRisk = 1.12;
// The addresses of the most rows may not fit in the scalar registers.
constexpr float tallRisk = 1.15;
// LLVM packs other statements than those foretold. It searches them for as long as it would take to
// compile so many times the code.
constexpr float packingRisk = 1.01;
constexpr float packingEffort = 2;
// For each doubling: a wider packet suffers more from what the model does not see.
constexpr float widthRisk = 0.01;

// The time to compile `size` instructions, as a share of the time that the kernel is expected to
// run. The longer a work-item takes, the longer that is.
float compileShare(float size, float itemCycles) {
  // The sizes that take as long to compile as the shortest and the longest kernels take to run.
  constexpr float leastEarned = 2500;
  constexpr float mostEarned = 25000;
  // At this size, each instruction takes twice as long as in a small kernel.
  constexpr float doublingSize = 10000;
  return size * (1 + size / doublingSize) / std::clamp(itemCycles, leastEarned, mostEarned);
}

// A row must not run past the end of the first dimension in which the group has several items.
Layout layoutInGroup(unsigned lanes, const VariantKey& key) {
  if (!key.localSize) return {1, lanes};
  const auto* first = find_if(*key.localSize, [](size_t size) { return size > 1; });
  if (first == key.localSize->end() || *first == key.groupCapacity) return {1, lanes};
  const unsigned columns = std::gcd(*first, lanes);
  return columns >= 4 ? Layout{lanes / columns, columns} : Layout{1, lanes};
}

class Search {
 public:
  Search(Function& kernel, const CodeSummary& summary, const VariantKey& key,
         const PlanRequest& request)
      : kernel_(kernel),
        summary_(summary),
        machine_(machineFor(request.level)),
        key_(key),
        request_(request),
        native_(registerBytes(request.level) / 4),
        vectorBytes_(summary.widestVectorBytes) {
    constexpr uint64_t privateBudget = 1 << 20;
    const uint64_t laneBytes = summary.privateBytes + request.localBytesOfLane;
    while (mostLanes_ > 1 && mostLanes_ * laneBytes > privateBudget) mostLanes_ /= 2;
    if (request.runsByGroup)
      mostLanes_ =
          std::min<size_t>({mostLanes_, limits::mostColumns, std::bit_ceil(key.groupCapacity)});
    if (!request.runsByGroup && isTiny()) mostLanes_ = std::min(mostLanes_, longestExtent());
    if (request.spins) mostLanes_ = 1;
    if (const auto [rows, columns] = request.forced; columns != 0)
      fewestLanes_ = mostLanes_ = std::min(rows * columns, mostLanes_);
    if (request.requiredLanes != 0) fewestLanes_ = mostLanes_ = request.requiredLanes;
  }

  std::vector<Plan> propose() {
    const Plan choice = choose();
    std::vector<Plan> plans = {choice};
    if (isFree()) plans = rankPlans(choice, rivalsOf(choice));
    fitToCaches(plans);
    if (request_.notice.hearProposal) for_each(plans, request_.notice.hearProposal);
    if (request_.notice.wantsEveryPlan) judgeEveryPlan();
    return plans;
  }

 private:
  struct Candidate {
    Plan plan;
    Estimate estimate;
    float cycles = INFINITY;  // For one work-item.
    float score = INFINITY;

    bool operator<(const Candidate& other) const { return score < other.score; }
  };

  Plan choose() {
    const std::vector<Plan> starts = startingPlans();
    if (mostLanes_ == 1) return bestScalar(starts[0]).plan;
    if (starts.size() == 1 && fewestLanes_ == mostLanes_ && request_.runsByGroup) return starts[0];
    Candidate best;
    std::array<float, 2> bestStarts = {INFINITY, INFINITY};  // Whole vectors, and split ones.
    bool scatters = false;
    for (const Plan& plan : starts) {
      const bool isFirstDimension = plan.dimensions == starts[0].dimensions;
      if (!isFirstDimension && !scatters) continue;
      const Candidate start = judge(plan);
      if (isFirstDimension)
        scatters = start.estimate.scatters || key_.extent[plan.dimensions[0]] <= shortExtent;
      // Growing the packet seldom makes up for the wrong dimension, and a large kernel grows
      // little.
      float& bestStart = bestStarts[plan.splitsVectors];
      const float slack = start.estimate.size < smallSize ? 1.2F : 1;
      const float toBeat = start.estimate.size < largeSize ? slack * bestStart : best.score;
      if (start.score < toBeat) best = std::min(best, climb(start));
      bestStart = std::min(bestStart, start.score);
    }
    if (fewestLanes_ == 1) best = std::min(best, bestScalar(starts[0]));
    if (best.estimate.looksUp && vectorBytes_ == 0)
      best = std::min(best, bestInterleaved(starts[0]));
    return best.plan.layout.lanes() > 1 && !best.plan.interleavesLanes ? withFewestForms(best)
                                                                       : best.plan;
  }

  // The estimates know nothing of strips and prefetches, so the tuner also gets the first plan with
  // the other choice.
  void fitToCaches(std::vector<Plan>& plans) const {
    const auto inStrips = [&](Plan plan) {
      if (request_.localBytesOfLane != 0) return plan;
      plan.strip = chooseStrip(summary_, plan, key_);
      if (plan.strip.cutTrips == 0) return plan;
      plan.isSingleForm = false;
      return withLayout(plan, plan.layout);
    };
    const Plan plain = plans[0];
    for (Plan& plan : plans) {
      // A cut costs time unless the caches are missed.
      if (const Plan stripped = inStrips(plan); key_.outgrowsCaches || stripped.strip.cutTrips == 0)
        plan = stripped;
      plan.prefetches = key_.outgrowsCaches && plan.layout.lanes() > 1 && !plan.interleavesLanes &&
                        plan.strip.packets.rows == 1 &&
                        !findPrefetches(kernel_, summary_, plan.dimensions[0]).empty();
    }
    const Plan rival = plans[0] == plain ? inStrips(plain) : plain;
    if (plans.size() > 1 && rival != plans[0])
      plans.insert(plans.begin() + (rival.strip == plans[0].strip ? plans.size() : 1), rival);
  }

  // Whether there is a choice: of packets, or among scalar plans.
  bool isFree() const {
    return fewestLanes_ < mostLanes_ ||
           (mostLanes_ == 1 && request_.forced.columns == 0 && !request_.spins);
  }

  Candidate bestScalar(const Plan& start) {
    Plan plan = withLayout(start, {1, 1});
    plan.dimensions = walkOrder(summary_, key_);
    const Candidate plain = judge(plan);
    if (!plain.estimate.hasAlikeStatements) return plain;
    plan.packsStatements = true;
    return std::min(plain, judge(plan));
  }

  // The model knows little of what LLVM makes of scalar code, so each choice is tried reversed.
  void addScalarRivals(std::vector<Rival>& rivals) const {
    Candidate best;
    for (const Candidate& candidate : judged_)
      if (candidate.plan.layout.lanes() == 1) best = std::min(best, candidate);
    const auto add = [&](auto Plan::* choice, auto value) {
      Plan plan = best.plan;
      plan.*choice = value;
      if (plan != best.plan) rivals.push_back({plan, best.cycles, true});
    };
    add(&Plan::pairsItems, best.estimate.sumsRow && summary_.loops.size() == 1 &&
                               summary_.widestVectorBytes == 0 && !request_.runsByGroup);
    add(&Plan::unrollsLoops, best.estimate.hasShortLoop);
    add(&Plan::vectorizesLoops, false);
    add(&Plan::dimensions, Plan().dimensions);
  }

  // Every plan that was judged, and the neighbours of the best packet, which need not have been.
  std::vector<Rival> rivalsOf(const Plan& choice) const {
    std::vector<Rival> rivals;
    Candidate packet;
    for (const Candidate& candidate : judged_) {
      const Plan& plan = candidate.plan;
      rivals.push_back({plan, candidate.cycles});
      if (plan.layout.lanes() > 1 && !plan.interleavesLanes && !plan.isSingleForm)
        packet = std::min(packet, candidate);
    }
    addScalarRivals(rivals);
    if (packet.plan.layout.lanes() == 1) return rivals;
    const auto [rows, columns] = packet.plan.layout;
    for (const Layout layout :
         {Layout{rows, columns / 2}, Layout{rows, 2 * columns}, Layout{rows, columns / 4},
          Layout{rows, 4 * columns}, Layout{2 * rows, columns}, Layout{4 * rows, columns / 2}}) {
      if (!allows(packet.plan, layout)) continue;
      const Plan plan = withLayout(packet.plan, layout);
      if (plan != choice && none_of(rivals, [&](const Rival& rival) { return rival.plan == plan; }))
        rivals.push_back({plan, packet.cycles, true});
    }
    return rivals;
  }

  void judgeEveryPlan() {
    for (const Plan& start : startingPlans()) {
      for (unsigned rows = 1; rows <= (start.runsByGroup ? 1 : mostRows); rows *= 2)
        for (unsigned columns = 1; columns <= std::min(mostLanes_ / rows, limits::mostColumns);
             columns *= 2)
          if (rows == 1 || (columns >= 4 && key_.extent[start.dimensions[1]] > 1))
            judge(withLayout(start, {rows, columns}));
      if (vectorBytes_ == 0) bestInterleaved(start);
    }
  }

  // Whether a packet of `layout` fits the range, with the dimensions of `plan`.
  bool allows(const Plan& plan, Layout layout) const {
    if (layout.columns < 2 || layout.lanes() < fewestLanes_ || layout.lanes() > mostLanes_)
      return false;
    // Only a loop whose rows share their loads can make up for so many registers.
    if (layout.lanes() > limits::mostColumns && (layout.rows < 4 || summary_.loops.empty()))
      return false;
    return plan.runsByGroup || (layout.columns <= key_.extent[plan.dimensions[0]] &&
                                layout.rows <= std::min(key_.extent[plan.dimensions[1]], mostRows));
  }

  unsigned longestExtent() const { return *max_element(key_.extent); }
  bool isTiny() const { return longestExtent() < 4; }

  // About one register's worth.
  unsigned narrowLanes(bool splitsVectors) const {
    if (splitsVectors || vectorBytes_ <= 4) return native_;
    return std::max(4 * native_ / std::bit_ceil(vectorBytes_), 2U);
  }

  Plan withLayout(Plan plan, Layout layout) const {
    plan.layout = plan.runsByGroup ? layoutInGroup(layout.lanes(), key_) : layout;
    plan.splitsVectors &= layout.lanes() > 1;
    plan.vectorizesLoops = false;
    const unsigned narrow = narrowLanes(plan.splitsVectors);
    const unsigned lanes =
        request_.requiredLanes != 0 ? layout.lanes() : std::min(layout.lanes(), narrow);
    const unsigned columns = std::min(plan.layout.columns, lanes);
    plan.fallbackLayout = {plan.runsByGroup ? lanes / columns : 1, columns};
    return plan;
  }

  std::vector<Plan> startingPlans() const {
    std::vector<Plan> plans;
    for (const bool splitsVectors : {true, false}) {
      if (!splitsVectors && (mostLanes_ == 1 || vectorBytes_ == 0)) break;
      const unsigned lanes = std::clamp(narrowLanes(splitsVectors), fewestLanes_, mostLanes_);
      for (unsigned along = 0; along < 3; ++along) {
        if (request_.runsByGroup || longestExtent() == 1 ? along > 0 : key_.extent[along] == 1)
          continue;
        unsigned columns = lanes;
        if (request_.forced.columns != 0) {
          columns = std::min(lanes, request_.forced.columns);
        } else if (!request_.runsByGroup) {
          columns = std::min(lanes, key_.extent[along]);
        }
        const Plan plan{.splitsVectors = splitsVectors,
                        .runsByGroup = request_.runsByGroup,
                        .dimensions = {along, along == 0 ? 1U : 0U, along == 2 ? 1U : 2U}};
        // Rows that the range does not have would idle.
        const unsigned rows = fewestLanes_ == 1 && !request_.runsByGroup
                                  ? std::min(lanes / columns, key_.extent[plan.dimensions[1]])
                                  : lanes / columns;
        plans.push_back(withLayout(plan, {rows, columns}));
      }
    }
    return plans;
  }

  // Doubles the packet in one direction or the other for as long as that pays, or else halves it.
  Candidate climb(const Candidate& start) {
    Candidate best = start;
    const auto improves = [&](std::initializer_list<Layout> layouts) {
      const float before = best.score;
      for (const Layout layout : layouts)
        if (allows(start.plan, layout))
          best = std::min(best, judge(withLayout(start.plan, layout)));
      return best.score < before;
    };
    for (bool goesOn = true; goesOn;) {
      const auto [rows, columns] = best.plan.layout;
      // From four rows on, a scattered access may become a transposition, and lanes are more alike.
      const bool triesTile =
          rows == 1 && (best.estimate.scatters || best.estimate.cycles[Term::idleLanes] > 0);
      goesOn =
          start.plan.runsByGroup
              ? improves({{rows, 2 * columns}})
              : improves({{rows, 2 * columns}, {2 * rows, columns}, {4, triesTile ? columns : 0}});
    }
    // Less than a register only pays where the lanes lie far apart.
    if (best.plan == start.plan && start.estimate.scatters)
      while (best.plan.layout.lanes() > 4 && improves({{1, best.plan.layout.lanes() / 2}})) {
      }
    return best;
  }

  // More than four would not fit in the scalar registers.
  Candidate bestInterleaved(Plan plan) {
    plan.interleavesLanes = true;
    plan.splitsVectors = false;
    plan.fallbackLayout = {1, 1};
    Candidate best;
    for (const unsigned lanes : {2U, 4U}) {
      if (lanes < fewestLanes_ || lanes > mostLanes_) continue;
      plan.layout = {1, lanes};
      best = std::min(best, judge(plan));
    }
    return best;
  }

  // The shares of the work-items that run the fallback.
  Terms edgeShares(const Plan& plan, const Estimate& estimate) const {
    const Layout layout = plan.layout;
    Terms shares;
    if (plan.runsByGroup) {
      const float left = key_.localSize ? key_.groupCapacity % layout.lanes() : layout.lanes() / 2;
      shares[Term::edges] = left / key_.groupCapacity;
      return shares;
    }
    for (const auto& [dimension, size] :
         zip(plan.dimensions, std::array{layout.columns, layout.rows})) {
      const unsigned extent = key_.extent[dimension];
      float length = extent == VariantKey::longExtent ? usualLongExtent : 2.0F * extent;
      if (extent == VariantKey::linearExtent || isTiny()) length = usualLinearExtent;
      // Half a packet is left over on average, and guesses fail in about one packet of each row.
      const float share = std::min((size - 1) / length, 1.0F);
      const bool fits = key_.hasRoundSizes && size <= VariantKey::roundSize;
      if (!fits) shares[extent <= shortExtent ? Term::shortEdges : Term::edges] += share / 2;
      if (estimate.hasGuesses)
        shares[Term::failedGuesses] +=
            fits && !estimate.guessesBorders ? paddingOdds * share : share;
    }
    return shares;
  }

  // The fallback goes on with the same runs through memory.
  float coreCycles(Terms terms) const {
    terms[Term::memoryRuns] = 0;
    return terms.weighted(machine_.weights);
  }

  // For one work-item in the fallback of `plan`, whose own fast form takes `cycles`.
  float fallbackCycles(const Plan& plan, float cycles) const {
    for (const Candidate& narrow : judged_)
      if (narrow.plan.layout == plan.fallbackLayout && narrow.plan.dimensions == plan.dimensions &&
          narrow.plan.splitsVectors == plan.splitsVectors && !plan.interleavesLanes)
        cycles = std::max(cycles, coreCycles(narrow.estimate.cycles) / narrow.plan.layout.lanes());
    return fallbackSlowdown * cycles;
  }

  // For what the estimate does not see.
  float riskOf(const Plan& plan) const {
    const unsigned lanes = plan.layout.lanes();
    float risk = 1 + widthRisk * Log2_32(lanes);
    if (lanes > 1 && !plan.interleavesLanes && lanes < narrowLanes(plan.splitsVectors))
      risk *= narrowRisk;
    if (!plan.runsByGroup && plan.layout.rows == mostRows) risk *= tallRisk;
    if (plan.dimensions[0] != 0 && lanes > 1) risk *= otherDimensionRisk;
    if (plan.packsStatements) risk *= packingRisk;
    return risk;
  }

  Candidate judge(Plan plan) {
    for (const Candidate& known : judged_)
      if (known.plan == plan) return known;
    const Estimate found = estimate(kernel_, summary_, plan, key_, machine_);
    plan.vectorizesLoops = found.vectorizesLoops;
    const unsigned lanes = plan.layout.lanes();
    Terms terms;
    terms.add(found.cycles, 1.0F / lanes);
    const float whole = coreCycles(terms);
    terms.add(edgeShares(plan, found), fallbackCycles(plan, whole) - whole);
    const float cycles = terms.weighted(machine_.weights);
    const float size = found.size * (plan.packsStatements ? packingEffort : 1);
    const float score = cycles * riskOf(plan) * (1 + compileShare(size, cycles));
    if (request_.notice.hear) request_.notice.hear({plan, terms, cycles, score});
    return judged_.emplace_back(Candidate{plan, found, cycles, score});
  }

  Plan withFewestForms(const Candidate& twoForms) {
    Plan plan = twoForms.plan;
    // In each trip, every row would test its mask before it loads. No estimate shows that.
    if (plan.layout.rows > 1 && !plan.runsByGroup && !summary_.loops.empty()) return plan;
    plan.isSingleForm = true;
    plan.fallbackLayout = plan.layout;
    // The weights would count masks where none is needed, so the comparison does without them.
    // It also leaves out the waits for gathers, which work on masks only seems to fill.
    const Terms unweighted = weightsOf({{Term::gatherStalls, 0}});
    const float slowdown = judge(plan).estimate.cycles.weighted(unweighted) /
                           twoForms.estimate.cycles.weighted(unweighted);
    judged_.back().cycles = slowdown * twoForms.cycles;
    // Only the fast form runs it without masks, and masked loads that miss the caches take about
    // three times as long. No estimate shows that.
    if (twoForms.estimate.hasGridStrideLoop) return twoForms.plan;
    // Where packets are cut short, one masked form idles some lanes, but a narrow fallback waits
    // through every loop once for each of its parts.
    float gainAtEdges = 1;
    if (!summary_.loops.empty()) {
      const float whole = twoForms.estimate.cycles.weighted(machine_.weights) / plan.layout.lanes();
      gainAtEdges = twoForms.cycles / whole / (1 + edgeShares(plan, {}).weighted(unweighted));
    }
    return slowdown < singleFormSlack * std::max(gainAtEdges, 1.0F) ? plan : twoForms.plan;
  }

  Function& kernel_;
  const CodeSummary& summary_;
  const Machine& machine_;
  const VariantKey& key_;
  const PlanRequest& request_;
  unsigned native_;
  unsigned vectorBytes_;
  unsigned fewestLanes_ = 1;
  unsigned mostLanes_ = limits::mostLanes;
  std::vector<Candidate> judged_;
};

}  // namespace

std::vector<Plan> proposePlans(Function& kernel, const VariantKey& key,
                               const PlanRequest& request) {
  if (!request.runsByGroup) return Search(kernel, summarize(kernel), key, request).propose();
  // Shapes in a group come from its derived ids, which the optimiser must not see yet.
  ValueToValueMapTy copies;
  Function& copy = *CloneFunction(&kernel, copies);
  const CodeSummary summary = summarize(copy);
  deriveIds(copy, key);
  std::vector<Plan> plans = Search(copy, summary, key, request).propose();
  copy.eraseFromParent();
  return plans;
}

}  // namespace weft
