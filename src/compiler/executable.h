// A built program. It generates each kernel's code when a launch first asks for it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "compiler/portable_program.h"
#include "support/kernel_abi.h"

namespace weft {

class DiskCache;

// Buffers below this size, and ids below this count, leave 32-bit indices far from wrapping.
inline constexpr size_t smallIndexLimit = (size_t{1} << 31) - (size_t{1} << 24);

// What a launch lets the compiler assume.
struct VariantRequest {
  const Launch& launch;
  // Every object that the kernel can reach is smaller than smallIndexLimit bytes. False where that
  // is unknown, as for a pointer into the application's own memory.
  bool hasSmallBuffers;
  // One word for each image argument (its format) and sampler argument (its bits), in order.
  std::span<const uint32_t> imageWords;
  // As in VariantKey.
  bool hasDistinctBuffers = false;
  uint64_t vastBuffers = 0;
  // How long the launch may be expected to take.
  uint64_t nanoseconds = UINT32_MAX;
};

class Executable {
 public:
  // Allocates and initialises the program-scope variables. Generates no kernel code. `cache` must
  // outlive this object.
  Executable(std::shared_ptr<const PortableProgram> program, const DiskCache& cache);
  ~Executable();

  const PortableProgram& program() const { return *program_; }

  // `kernel` is as for kernelAt. The result lives as long as this object. Thread-safe, and
  // takes no lock when the variant exists. Fails with CL_OUT_OF_RESOURCES.
  const Variant& variant(size_t kernel, const VariantRequest& request);

 private:
  struct State;

  std::shared_ptr<const PortableProgram> program_;
  std::unique_ptr<State> state_;
};

}  // namespace weft
