// Follows an ICD loader's search for drivers, to find where it misses Weft.
#pragma once

#include <filesystem>

#include "tools/command/diagnosis.h"
#include "tools/command/icd_loader.h"

namespace weft {

// `driver` is the library that belongs to this command.
void examineRegistration(const std::filesystem::path& driver, const IcdLoader& loader,
                         Diagnosis& diagnosis);

}  // namespace weft
