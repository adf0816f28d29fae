// Readies a linked program for launches.
#pragma once

#include <map>
#include <span>

#include "compiler/variants/executable.h"
#include "runtime/objects/device.h"

namespace weft {

using DeviceExecutables = std::map<const Device*, std::shared_ptr<Executable>>;

// Each device gets program-scope variables of its own, and their constructors are run. If there are
// none, the devices share one executable.
DeviceExecutables loadExecutables(std::shared_ptr<const PortableProgram> program,
                                  std::span<const Device* const> devices);

}  // namespace weft
