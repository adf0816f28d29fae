// A kernel object: one function of a built program, with the arguments for its next launch.
#pragma once

#include <map>

#include "exec/ndrange.h"
#include "runtime/memory/memory_use.h"
#include "runtime/objects/kernel_arguments.h"
#include "runtime/objects/program.h"

namespace weft {

// The part of a kernel that its queued launches keep alive.
class KernelCode final : public Counted {
 public:
  // One of the program's executables, of which there are several only in a context of several
  // devices.
  struct Definition {
    const KernelInfo& info() const { return executable->program().kernels[index]; }

    std::shared_ptr<Executable> executable;
    size_t index;
  };

  explicit KernelCode(std::vector<Definition> all) : definitions(std::move(all)) {}

  const std::vector<Definition> definitions;
  Pace pace;
};

class Kernel final : public ContextObject<_cl_kernel> {
 public:
  // Fails with CL_INVALID_KERNEL_NAME or CL_INVALID_KERNEL_DEFINITION.
  Kernel(const Program::Attachment& attachment, std::string_view name);
  Kernel(const Kernel& source);

  Program& program() const { return attachment_.program(); }
  KernelCode& code() const { return *code_; }
  const KernelInfo& info() const { return arguments_.kernel(); }
  // Fails with CL_INVALID_PROGRAM_EXECUTABLE if the program was not built for the device.
  const KernelCode::Definition& definitionFor(const Device& device) const;

  KernelArguments& arguments() { return arguments_; }
  const KernelArguments& arguments() const { return arguments_; }
  // Makes it equal to another clone of the same kernel, in the memory that it already has.
  void copyStateOf(const Kernel& clone);

  // What clSetKernelExecInfo has said that the kernel reaches through pointers in memory, for each
  // param_name.
  MemoryUse& indirectUse(cl_kernel_exec_info name) { return indirectUses_[name]; }
  // Adds that and the arguments to the memory that a launch uses.
  void describeUse(MemoryUse& use) const;

 private:
  Program::Attachment attachment_;
  Ref<KernelCode> code_;
  KernelArguments arguments_;
  std::map<cl_kernel_exec_info, MemoryUse> indirectUses_;
};

}  // namespace weft
