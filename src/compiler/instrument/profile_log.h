// The records that WEFT_PROFILE asks for, and that `weft profile` reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/kernel_abi.h"
#include "support/settings.h"

namespace weft {

enum class Activity { buildProgram, generateKernel, launch, comparePlans };

struct PlanResult {
  std::string plan;
  float time;  // Over that of the first plan; zero if it has not been measured.
  bool isInUse;
};

struct ProfileRecord {
  Activity activity;
  std::string kernel;
  Size3 globalSize;  // Of a launch.
  Size3 localSize;
  unsigned lanes;  // Of generated code.
  int process;
  int thread;
  uint64_t begin;  // In nanoseconds, by a clock that all processes share.
  uint64_t duration;
  // Of a comparison: all that is known so far about one variant.
  uint64_t variant;
  std::vector<PlanResult> plans;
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

// Fails with CL_INVALID_VALUE if `bytes` are not the contents of such a file.
std::vector<ProfileRecord> readProfile(std::string_view bytes);

}  // namespace weft
