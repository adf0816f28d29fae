// The faults of one launch, and their words.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/reports/report.h"
#include "support/check_abi.h"

namespace weft {

struct Finding {
  enum class Kind { outOfBounds, misaligned, readOnly, race, unwritten, partialBarrier };

  Kind kind;
  const CheckSite* site;
  uint64_t item;  // As a CheckVisit gives it.
  CheckedAccess access{};
  // For a race, the other access. For a barrier, where others of the group wait, if anywhere.
  const CheckSite* otherSite = nullptr;
  uint64_t otherItem = 0;
  // For a barrier.
  size_t arrivals = 0;
  size_t groupSize = 0;
};

// Thread-safe. Of the faults of one kind at one place, it keeps that of the first work-item.
class Findings {
 public:
  void add(const Finding& finding) noexcept;
  // For want of memory, some may have been missed.
  void noteIncomplete() noexcept { isIncomplete_ = true; }
  // In the order of the source. Fails if they are incomplete.
  std::vector<Report> reports(const std::string& kernel, const Launch& launch, bool hasGroups);

 private:
  struct Folded {
    Finding first;
    bool isRepeated = false;
  };
  using Key = std::tuple<std::string_view, uint32_t, uint32_t, Finding::Kind, bool, const char*>;

  std::mutex mutex_;
  std::map<Key, Folded> all_;
  std::atomic<bool> isIncomplete_ = false;
};

}  // namespace weft
