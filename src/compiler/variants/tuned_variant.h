// A variant with the code of each plan that has been tried for it. docs/tuning.md describes how the
// best is found.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "compiler/variant_key.h"
#include "compiler/variants/tuning.h"
#include "os/fork_safe_mutex.h"
#include "support/kernel_abi.h"

namespace weft {

class CodeLoader;
struct LoadedVariant;
struct VariantName;

class TunedVariant : public std::enable_shared_from_this<TunedVariant> {
 public:
  // Loads or compiles the best plan that is known. Null if the kernel turns out to need a key that
  // runs by group.
  static std::shared_ptr<TunedVariant> create(std::shared_ptr<const CodeLoader> loader,
                                              const VariantName& name);
  TunedVariant(const TunedVariant&) = delete;
  ~TunedVariant();

  // The result lives as long as this object. Every plan has the same unit.
  const Variant& best() const { return *best_.load(std::memory_order_acquire); }
  // The code is right only for launches with these values.
  std::span<const SmallArgument> boundArguments() const { return boundArguments_; }
  // As in Plan, of the model's choice.
  unsigned compileMilliseconds() const { return compileMilliseconds_; }
  bool isSettled() const { return isSettled_.load(std::memory_order_relaxed); }

  // For tests: each plan in turn, compiled when its turn first comes.
  const Variant& nextInRotation();

  struct LaunchSize {
    unsigned threads;
    double units;        // Work-groups or work-items, as the variant counts.
    size_t fewestCells;  // In a slice, each of the size of its grain.
  };

  // What the next slice of a launch runs, and for how long if the launch allows it.
  struct Slice {
    const Variant& code;
    Size3 grain;  // Suits every plan that takes part.
    double nanoseconds;
  };

  // One launch's hold on the search. Other launches meanwhile run the best plan.
  class Session {
   public:
    // Gives nothing if another launch has it.
    static std::optional<Session> tryOpen(TunedVariant& variant, const LaunchSize& launch);

    // The compilation of the next challenger, if that is due, for another thread to run.
    std::function<void()> takeCompilation();
    // Each call of the first is followed by one of the second.
    Slice nextSlice();
    void record(float nanoseconds, float units);

    // Of the last slice of any launch, or zero.
    float nanosecondsPerUnit() const { return variant_->nanosecondsPerUnit_; }

   private:
    struct Close {
      void operator()(TunedVariant* variant) const { variant->holder_ = 0; }
    };

    Session(TunedVariant& variant, const LaunchSize& launch)
        : variant_(&variant), launch_(launch) {}

    std::optional<Slice> sliceOfTrial();

    std::unique_ptr<TunedVariant, Close> variant_;
    LaunchSize launch_;
    bool isInTrial_ = false;
  };

 private:
  // While a plan is `compiling`, only the thread that does so writes here.
  struct Code {
    enum class Status { unknown, absent, compiling, loaded, failed };

    std::unique_ptr<LoadedVariant> loaded;
    std::atomic<Status> status = Status::unknown;
  };

  TunedVariant(std::shared_ptr<const CodeLoader> loader, const VariantName& name, Tuning tuning);

  void compile(size_t candidate, const Plan& plan) noexcept;
  const Variant* challenger();
  void conclude();
  void save() noexcept;
  void addToProfile() const;
  static void saveAll();

  const std::shared_ptr<const CodeLoader> loader_;
  const std::unique_ptr<const VariantName> name_;
  std::vector<SmallArgument> boundArguments_;
  const unsigned compileMilliseconds_;
  std::vector<Code> code_;  // For each candidate.
  std::atomic<const Variant*> best_ = nullptr;
  std::atomic<bool> isSettled_;

  // The generation of the process whose session has the rest, or zero.
  std::atomic<unsigned> holder_ = 0;
  Tuning tuning_;
  double earnedWhenSaved_;
  double earnedHere_ = 0;  // In this process.
  float nanosecondsPerUnit_ = 0;

  ForkSafeMutex rotating_;
  size_t rotation_ = 0;
};

}  // namespace weft
