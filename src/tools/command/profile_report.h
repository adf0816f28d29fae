// The two views of a profile.
#pragma once

#include <span>

#include "compiler/instrument/profile_log.h"

namespace weft {

// One row for each name of a kernel, the costliest first.
std::string tableOf(std::span<const ProfileRecord> records);

// In the Trace Event format, with one track for each thread.
std::string timelineOf(std::span<const ProfileRecord> records);

// The plans that have been compared, for each variant. Empty if there are none.
std::string plansOf(std::span<const ProfileRecord> records);

}  // namespace weft
