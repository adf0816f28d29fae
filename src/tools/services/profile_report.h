// The tables of a profile, and its timeline for Perfetto.
#pragma once

#include <span>

#include "compiler/instrument/profile_log.h"

namespace weft {

// SPIR-V allows any bytes in a name. This writes those that are not printable ASCII as \xNN.
std::string printable(std::string_view name);

// Whether a timeline shows the record, and under which name.
bool takesTime(const ProfileRecord& record);
std::string labelOf(const ProfileRecord& record);

// One row for each name of a kernel, the costliest first, and then one for each kind of transfer.
std::string tableOf(std::span<const ProfileRecord> records);

// In the Trace Event format, with one track for each thread.
std::string timelineOf(std::span<const ProfileRecord> records);

// The plans that have been compared, for each variant. Empty if there are none.
std::string plansOf(std::span<const ProfileRecord> records);

}  // namespace weft
