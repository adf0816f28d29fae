// The records that WEFT_PROFILE asks for, and that `weft profile` reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/kernel_abi.h"
#include "support/settings.h"

namespace weft {

enum class Activity {
  buildProgram,
  generateKernel,
  launch,
  transfer,
  // These take no time.
  comparePlans,
  keepSource,
  loadCode,
};

struct PlanResult {
  std::string plan;
  float time;  // Over that of the first plan; zero if it has not been measured.
  bool isInUse;
};

struct ProfileRecord {
  Activity activity;
  std::string kernel;  // Or the kind of a transfer.
  Size3 globalSize;    // Of a launch.
  Size3 localSize;
  unsigned lanes;  // Of generated code.
  int process;
  int thread;
  uint64_t begin;  // In nanoseconds, by a clock that all processes share.
  uint64_t duration;
  // Of a comparison: all that is known so far about one variant.
  uint64_t variant;
  std::vector<PlanResult> plans;
  uint64_t bytes;  // Of a transfer, or of a launch's memory objects.
  // The address of the program whose source is kept, or else of the kernel's KernelInfo. It holds
  // for the process until another such record has it.
  uint64_t subject;
  // A launch's argument block, the serialised units of a source, or a serialised ProfiledCode.
  std::string detail;
  // Of a launch: those that were taken in the process by its end, whichever kernel they are in.
  std::vector<uint64_t> samples;
};

inline bool isProfiling() {
  static const bool isAsked = !settings().profileFile.empty();
  return isAsked;
}

// Records its own lifetime, if a profile is asked for.
class ProfiledSpan {
 public:
  // Takes a record without its process, thread and times.
  explicit ProfiledSpan(ProfileRecord record);
  ProfiledSpan(const ProfiledSpan&) = delete;
  ~ProfiledSpan();

  void setLanes(unsigned lanes) { record_.lanes = lanes; }

 private:
  ProfileRecord record_;
};

// Records the transfer of so many bytes that runs while the result lives, if a profile is asked
// for.
inline std::optional<ProfiledSpan> profileTransfer(const char* kind, uint64_t bytes) {
  if (!isProfiling()) [[likely]]
    return std::nullopt;
  return std::optional<ProfiledSpan>(
      std::in_place, ProfileRecord{.activity = Activity::transfer, .kernel = kind, .bytes = bytes});
}

// Fails with CL_INVALID_VALUE if `bytes` are not the contents of such a file.
std::vector<ProfileRecord> readProfile(std::string_view bytes);

}  // namespace weft
