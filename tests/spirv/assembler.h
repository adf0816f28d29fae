// SPIR-V programs from a few lines of assembly.
#pragma once

#include "support/fixture.h"

namespace weft::test {

// The parts of a module with one kernel, "test". Its parameter %out points to uints, and %id is the
// work-item's global id. The usual types have their OpenCL C names, and %0_u to %4_u are constants.
struct Assembly {
  std::string needs;  // Capabilities and extensions.
  std::string modes;  // Execution modes, strings and decorations.
  std::string declarations;
  std::string body;

  std::string text() const;
};

std::string assemble(const std::string& text);

class SpirvFixture : public Fixture {
 protected:
  ProgramHandle createFrom(const std::string& module) const {
    return create(clCreateProgramWithIL, context, module.data(), module.size());
  }
  ProgramHandle createFrom(const Assembly& parts) const {
    return createFrom(assemble(parts.text()));
  }
  // Builds the program, and returns its kernel "test".
  KernelHandle kernelOf(cl_program program, const char* options = "") const;
  // The log of a build that has to fail.
  std::string errorsOf(const Assembly& parts) const;
  // What `count` work-items leave in %out.
  std::vector<unsigned> resultsOf(cl_kernel kernel, size_t count = 1) const;
  // What the body leaves in %result, a uint.
  unsigned resultOf(Assembly parts) const;
};

}  // namespace weft::test
