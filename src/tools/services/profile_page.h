// A profile as one HTML page, which has no script and refers to nothing outside itself.
#pragma once

#include "compiler/instrument/profile_log.h"
#include "tools/offline/kernel_text.h"

namespace weft {

// `tables` is text, as for a terminal.
std::string pageOf(std::string_view title, std::string_view tables,
                   std::span<const ProfileRecord> records, std::span<const Explanation> reports);

}  // namespace weft
