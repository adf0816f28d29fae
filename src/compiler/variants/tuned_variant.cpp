#include "compiler/variants/tuned_variant.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "compiler/instrument/profile_log.h"
#include "compiler/variants/code_loader.h"
#include "os/fork_delay.h"
#include "os/generation.h"
#include "os/process.h"
#include "support/default_float_state.h"
#include "support/settings.h"
#include "support/sizes.h"

namespace weft {
namespace {

// In nanoseconds. A trial's slice is long beside sharing it out and warming up its code.
constexpr double trialSliceTime = 200'000;
// Other slices only let a long launch look up now and then.
constexpr double shortestPlainSlice = 5'000'000;
// What a process runs of a kernel before it compiles or tries a challenger, which would slow its
// start.
constexpr double timeBeforeTrials = 2'000'000;
// Time that has been earned is saved at the end if it is much more than saving takes, and
// meanwhile as often as a process that is killed can spare.
constexpr double worthSavingAtEnd = timeBeforeTrials;
constexpr double worthSavingMeanwhile = 1'000'000'000;

// One challenger is compiled at a time, so exploring never takes more than one thread. This holds
// the generation of the process that is doing so, since a fork's child has no such thread.
constinit std::atomic<unsigned> compilingIn = 0;

bool tryToClaim(std::atomic<unsigned>& holder) {
  const unsigned generation = processGeneration();
  return holder.load(std::memory_order_relaxed) != generation &&
         holder.exchange(generation) != generation;
}

// Those that may have something to save at exit, where most programs still hold their kernels.
struct Unsettled {
  BriefMutex mutex;
  std::unordered_set<TunedVariant*> variants;
};

Unsettled& unsettled() {
  static Unsettled& all = *new Unsettled;
  return all;
}

// The other kernels are not run for their speed.
bool mayBeTuned(const KernelInfo& kernel) {
  return settings().tuning != TuningMode::off && settings().packet.columns == 0 &&
         !settings().checks.any() && !kernel.isForDebugger;
}

Tuning freshTuning(const KernelObject& first, bool mayBeTuned) {
  Tuning tuning;
  for (const Plan& plan : first.plans) {
    const float relative = std::max(plan.compileMilliseconds, 1U) /
                           std::max<float>(first.plans.front().compileMilliseconds, 1);
    tuning.candidates.push_back({plan, relative * first.compileNanoseconds});
    if (!mayBeTuned) break;
  }
  tuning.candidates.front().runTime = 1;
  return tuning;
}

std::optional<Tuning> storedTuning(const ObjectFiles& files, const VariantName& name) {
  std::optional<Tuning> stored = files.cache().load<Tuning>(files.tuningKey(name));
  return stored && stored->isSound() ? stored : std::nullopt;
}

Size3 commonGrain(const Variant& a, const Variant& b) {
  Size3 grain;
  std::ranges::transform(a.grain, b.grain, grain.begin(), std::ranges::max);
  return grain;
}

}  // namespace

std::shared_ptr<TunedVariant> TunedVariant::create(std::shared_ptr<const CodeLoader> loader,
                                                   const VariantName& name) {
  const DefaultFloatState floatState;
  ObjectFiles& files = *loader->files();
  const KernelInfo& kernel = files.program().kernelAt(name.kernel);
  ProfiledSpan span({Activity::generateKernel, kernel.name});
  std::optional<Tuning> tuning = mayBeTuned(kernel) ? storedTuning(files, name) : std::nullopt;
  const KernelObject made = tuning && tuning->best != 0
                                ? files.obtain(name, tuning->candidates[tuning->best].plan)
                                : files.obtainFirst(name);
  if (made.needsGroups) return nullptr;
  span.setLanes(made.plans.front().layout.lanes());
  if (!tuning) tuning = freshTuning(made, mayBeTuned(kernel));

  std::shared_ptr<TunedVariant> variant(
      new TunedVariant(std::move(loader), name, std::move(*tuning)));
  variant->boundArguments_ = made.boundArguments;
  Code& code = variant->code_[variant->tuning_.best];
  code.loaded = variant->loader_->load(name, made);
  code.status = Code::Status::loaded;
  variant->best_ = &code.loaded->variant;
  variant->addToProfile();
  if (!variant->isSettled()) {
    [[maybe_unused]] static const bool savesAtExit = callBeforeExit(saveAll);
    const std::scoped_lock lock(unsettled().mutex);
    unsettled().variants.insert(variant.get());
  }
  return variant;
}

TunedVariant::TunedVariant(std::shared_ptr<const CodeLoader> loader, const VariantName& name,
                           Tuning tuning)
    : loader_(std::move(loader)),
      name_(std::make_unique<VariantName>(name)),
      compileMilliseconds_(tuning.candidates.front().plan.compileMilliseconds),
      code_(tuning.candidates.size()),
      isSettled_(tuning.isSettled()),
      tuning_(std::move(tuning)),
      earnedWhenSaved_(tuning_.earned) {
  unsettled();  // The destructor must not be the one to allocate it.
}

TunedVariant::~TunedVariant() {
  const DefaultFloatState floatState;
  {
    const std::scoped_lock lock(unsettled().mutex);
    unsettled().variants.erase(this);
  }
  if (tuning_.earned - earnedWhenSaved_ >= worthSavingAtEnd) save();
}

void TunedVariant::saveAll() {
  const DefaultFloatState floatState;
  const std::scoped_lock lock(unsettled().mutex);
  for (TunedVariant* variant : unsettled().variants)
    if (const std::optional<Session> session = Session::tryOpen(*variant, {});
        session && variant->tuning_.earned - variant->earnedWhenSaved_ >= worthSavingAtEnd)
      variant->save();
}

// Of the processes that share a cache, the one that has come furthest has its way.
void TunedVariant::save() noexcept try {
  earnedWhenSaved_ = tuning_.earned;
  const ObjectFiles& files = *loader_->files();
  if (const std::optional<Tuning> stored = storedTuning(files, *name_);
      !stored || !stored->isAheadOf(tuning_))
    files.cache().store(files.tuningKey(*name_), tuning_);
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): as any trouble with the cache.
}

void TunedVariant::addToProfile() const {
  if (!isProfiling() || tuning_.challenger == 1) return;
  const ObjectFiles& files = *loader_->files();
  ProfileRecord record = {Activity::comparePlans, files.program().kernelAt(name_->kernel).name};
  record.variant = files.tuningKey(*name_)[0];
  for (size_t i = 0; i < tuning_.candidates.size(); ++i)
    record.plans.push_back(
        {describe(tuning_.candidates[i].plan), tuning_.candidates[i].runTime, i == tuning_.best});
  const ProfiledSpan span(std::move(record));
}

// A plan that cannot be compiled is no loss: the kernel has code already.
void TunedVariant::compile(size_t candidate, const Plan& plan) noexcept {
  const DefaultFloatState floatState;
  Code& code = code_[candidate];
  try {
    ObjectFiles& files = *loader_->files();
    ProfiledSpan span({Activity::generateKernel, files.program().kernelAt(name_->kernel).name});
    code.loaded = loader_->load(*name_, files.obtain(*name_, plan));
    code.status = Code::Status::loaded;
  } catch (const std::exception&) {
    code.status = Code::Status::failed;
  }
}

// Null until its code is there. An earlier process may have paid for that.
const Variant* TunedVariant::challenger() {
  while (!tuning_.isSettled()) {
    Code& code = code_[tuning_.challenger];
    const Plan& plan = tuning_.candidates[tuning_.challenger].plan;
    if (code.status == Code::Status::unknown) {
      code.status = Code::Status::absent;
      if (settings().tuning == TuningMode::full || loader_->files()->isCached(*name_, plan))
        compile(tuning_.challenger, plan);
    }
    const Code::Status status = code.status;
    if (status == Code::Status::loaded) return &code.loaded->variant;
    if (status != Code::Status::failed) break;
    const ScopedForkDelay delay;
    tuning_.dropChallenger();
    isSettled_ = tuning_.isSettled();
  }
  return nullptr;
}

void TunedVariant::conclude() {
  best_ = &code_[tuning_.best].loaded->variant;
  isSettled_ = tuning_.isSettled();
  save();
  addToProfile();
}

const Variant& TunedVariant::nextInRotation() {
  const std::scoped_lock lock(rotating_);
  const size_t candidate = rotation_++ % code_.size();
  std::unique_ptr<LoadedVariant>& loaded = code_[candidate].loaded;
  if (!loaded)
    loaded =
        loader_->load(*name_, loader_->files()->obtain(*name_, tuning_.candidates[candidate].plan));
  return loaded->variant;
}

std::optional<TunedVariant::Session> TunedVariant::Session::tryOpen(TunedVariant& variant,
                                                                    const LaunchSize& launch) {
  if (!tryToClaim(variant.holder_)) return std::nullopt;
  return Session(variant, launch);
}

std::function<void()> TunedVariant::Session::takeCompilation() {
  Tuning& tuning = variant_->tuning_;
  if (tuning.isSettled() || variant_->earnedHere_ < timeBeforeTrials ||
      tuning.timeUntilCompilation(launch_.threads) > 0 || variant_->challenger() ||
      tuning.isSettled())
    return nullptr;
  Code& code = variant_->code_[tuning.challenger];
  if (code.status != Code::Status::absent || !tryToClaim(compilingIn)) return nullptr;
  // The claim ends with the task, whether or not that is ever run.
  const std::shared_ptr<void> claim(nullptr, [](void*) { compilingIn = 0; });
  code.status = Code::Status::compiling;
  tuning.spent += tuning.compileCost(launch_.threads);
  return [claim, variant = variant_->shared_from_this(), candidate = tuning.challenger,
          plan = tuning.candidates[tuning.challenger].plan] { variant->compile(candidate, plan); };
}

std::optional<TunedVariant::Slice> TunedVariant::Session::sliceOfTrial() {
  const Tuning& tuning = variant_->tuning_;
  if (tuning.isSettled()) return std::nullopt;
  const bool isFree = settings().tuning == TuningMode::full;
  // If another process has compiled the first challenger, it is earned but never paid for.
  const bool hasBegun = tuning.spent > 0 || tuning.timeUntilCompilation(launch_.threads) <= 0;
  const bool isDue = hasBegun && variant_->earnedHere_ >= timeBeforeTrials;
  const Variant* challenger = isFree || isDue ? variant_->challenger() : nullptr;
  if (!challenger || nanosecondsPerUnit() == 0) return std::nullopt;
  const Variant& best = variant_->best();
  const Size3 grain = commonGrain(best, *challenger);
  const double fewestUnits = std::min<double>(launch_.fewestCells * volume(grain), launch_.units);
  if (!isFree && !tuning.affordsTrial(fewestUnits * nanosecondsPerUnit())) return std::nullopt;
  return Slice{tuning.trial.isChallengersTurn() ? *challenger : best, grain, trialSliceTime};
}

TunedVariant::Slice TunedVariant::Session::nextSlice() {
  const std::optional<Slice> slice = sliceOfTrial();
  isInTrial_ = slice.has_value();
  if (slice) return *slice;
  const Tuning& tuning = variant_->tuning_;
  const Variant& best = variant_->best();
  if (tuning.isSettled()) return {best, best.grain, INFINITY};
  const double wait = variant_->code_[tuning.challenger].status == Code::Status::compiling
                          ? tuning.candidates[tuning.challenger].compileTime / 2
                          : tuning.timeUntilCompilation(launch_.threads);
  return {best, best.grain, std::max(wait, shortestPlainSlice)};
}

void TunedVariant::Session::record(float nanoseconds, float units) {
  TunedVariant& variant = *variant_;
  variant.nanosecondsPerUnit_ = std::max(nanoseconds, 1.0F) / units;
  variant.tuning_.earned += nanoseconds;
  variant.earnedHere_ += nanoseconds;
  // A fork's child takes over the search, and must not find the list of rounds half changed.
  const auto decidesTrial = [&] {
    const ScopedForkDelay delay;
    return variant.tuning_.record(nanoseconds, units);
  };
  if (isInTrial_ && decidesTrial())
    variant.conclude();
  else if (variant.tuning_.earned - variant.earnedWhenSaved_ >= worthSavingMeanwhile)
    variant.save();
}

}  // namespace weft
