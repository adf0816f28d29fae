// The faults of one launch.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/checks/finding.h"

namespace weft {

// Thread-safe. Of the faults of one kind at one place, it keeps that of the first work-item.
// Suppressed ones are kept apart, so that they never stand for one that is not.
class Findings {
 public:
  // `onNew` is called by the thread that adds one of a new kind or place, with no lock held.
  Findings(const std::string& kernel, std::function<void()> onNew)
      : kernel_(kernel), onNew_(std::move(onNew)) {}

  // Returns whether the user is to hear of it.
  bool add(const Finding& finding) noexcept;
  // For want of memory, some may have been missed.
  void noteIncomplete() noexcept { isIncomplete_ = true; }
  // In the order of the source. Fails if they are incomplete.
  std::vector<Report> reports(const Launch& launch, bool hasGroups);

 private:
  struct Folded {
    Finding first;
    bool isRepeated = false;
  };
  using Key = std::tuple<std::string_view, uint32_t, uint32_t, Fault, bool, const char*, bool>;

  Report reportOn(const Finding& finding) const;
  bool isSuppressed(const Finding& finding);

  const std::string& kernel_;
  std::function<void()> onNew_;
  std::mutex mutex_;
  std::map<Key, Folded> all_;
  std::map<std::tuple<Fault, const CheckSite*, const CheckSite*>, bool> areSuppressed_;
  std::atomic<bool> isIncomplete_ = false;
};

}  // namespace weft
