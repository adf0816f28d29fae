// To open a program takes time in proportion to its size. So one with many kernels is opened once,
// and each kernel is compiled from a slice that holds only what it reaches.
#pragma once

#include <memory>

#include "compiler/portable_program.h"
#include "os/fork_safe_mutex.h"

namespace weft {

class KernelSlicer {
 public:
  explicit KernelSlicer(const PortableProgram& program);
  ~KernelSlicer();

  bool isWorthwhile() const { return program_.kernels.size() >= 64; }

  // A program whose first kernel is `kernel`. Thread-safe. Fails with CL_OUT_OF_RESOURCES.
  PortableProgram slice(size_t kernel);

 private:
  struct Opened;

  const PortableProgram& program_;
  ForkSafeMutex mutex_;
  std::unique_ptr<Opened> opened_;
};

}  // namespace weft
