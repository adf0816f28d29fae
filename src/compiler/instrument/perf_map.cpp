#include "compiler/instrument/perf_map.h"

#include <fmt/format.h>

#include <algorithm>

#include "os/folders.h"
#include "os/private_file.h"
#include "os/process.h"

namespace weft {

void addToPerfMap(std::string kernel, LoadedObject& code) {
  code.keepMapped();
  // SPIR-V allows any name.
  std::ranges::replace(kernel, '\n', ' ');
  const std::span<const std::byte> text = code.section(".text");
  const PrivateFile map(sharedTemporaryPath(fmt::format("perf-{}.map", processId())),
                        PrivateFile::Mode::append, Links::refuse);
  map.write(
      fmt::format("{:x} {:x} {}\n", reinterpret_cast<uintptr_t>(text.data()), text.size(), kernel));
}

}  // namespace weft
