// Gives a generated kernel its arguments, in host memory that the driver works on in place.
#pragma once

#include "random/interpreter.h"
#include "support/guarded_memory.h"
#include "support/rig.h"

namespace weft::random {

// A buffer ends at the last element that may be touched, and has an unmapped page at one end.
class Arguments {
 public:
  Arguments(const test::Rig& rig, cl_kernel handle, const Kernel& kernel, const Buffers& expected);

  const std::byte* memoryOf(VariableId id) const { return memories_.at(id).data(); }

 private:
  void pass(size_t bytes, const void* value);
  void passBuffer(cl_mem buffer, const std::byte* memory);
  void passAlias(const Variable& alias, size_t length);
  void passContents(VariableId id, size_t length);
  void passSampler(Sampler sampler);

  cl_context context_;
  cl_kernel handle_;
  const Kernel& kernel_;
  cl_uint position_ = 0;
  std::map<VariableId, test::GuardedMemory> memories_;
  std::map<VariableId, test::MemHandle> objects_;
  std::vector<test::MemHandle> subBuffers_;
  std::vector<test::SamplerHandle> samplers_;
};

}  // namespace weft::random
