// Queries of programs and of their builds.
#include <fmt/format.h>

#include <algorithm>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/handles.h"
#include "compiler/frontend/container.h"
#include "runtime/objects/program.h"

using namespace weft;

namespace {

template <class Function>
auto forEachDevice(const Program& program, Function function) {
  std::vector<decltype(function(*program.devices().front()))> values;
  for (const auto& device : program.devices()) values.push_back(function(*device));
  return values;
}

std::vector<size_t> binarySizes(const Program& program) {
  return forEachDevice(program, [&](const Device& device) {
    const auto binary = program.lastBuild(device).binary;
    return binary ? writeContainer(*binary).size() : 0;
  });
}

// param_value lists where each device's binary goes. A NULL there skips the device.
void copyBinaries(const Program& program, const Answer& answer) {
  const auto devices = program.devices();
  auto* destinations = static_cast<unsigned char**>(answer.reserve(devices.size() * sizeof(void*)));
  for (size_t i = 0; destinations && i < devices.size(); ++i)
    if (const auto binary = program.lastBuild(*devices[i]).binary; binary && destinations[i])
      std::ranges::copy(writeContainer(*binary), destinations[i]);
}

void answerProgramQuery(const Program& program, cl_program_info name, const Answer& answer) {
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return answer.set<cl_uint>(program.applicationCount());
    case CL_PROGRAM_CONTEXT: return answer.set<cl_context>(program.context().handle());
    case CL_PROGRAM_NUM_DEVICES: return answer.set<cl_uint>(program.devices().size());
    case CL_PROGRAM_DEVICES:
      return answer.setArray(forEachDevice(program, std::mem_fn(&Device::handle)));
    case CL_PROGRAM_SOURCE: return answer.setString(program.source().asGiven);
    case CL_PROGRAM_IL: return answer.setArray(program.il() ? program.il()->original() : "");
    case CL_PROGRAM_BINARY_SIZES: return answer.setArray(binarySizes(program));
    case CL_PROGRAM_BINARIES: return copyBinaries(program, answer);
    case CL_PROGRAM_NUM_KERNELS: return answer.set<size_t>(program.kernelNames().size());
    case CL_PROGRAM_KERNEL_NAMES:
      return answer.setString(fmt::to_string(fmt::join(program.kernelNames(), ";")));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      program.executables();  // Fails if there is none.
      return answer.set<cl_bool>(CL_FALSE);
    default: rejectQuery(name);
  }
}

void answerBuildQuery(const Program::Build& build, cl_program_build_info name,
                      const Answer& answer) {
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return answer.set<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS: return answer.setString(build.options);
    case CL_PROGRAM_BUILD_LOG: return answer.setString(build.log);
    case CL_PROGRAM_BINARY_TYPE:
      return answer.set<cl_program_binary_type>(build.binary ? build.binary->type
                                                             : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return answer.set<size_t>(build.binary ? build.binary->code.variableBytes : 0);
    default: rejectQuery(name);
  }
}

}  // namespace

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t capacity, void* value,
                        size_t* sizeResult) {
  return apiCall(program, [&] {
    answerProgramQuery(checked<Program>(program), name, {capacity, value, sizeResult});
  });
}

cl_int clGetProgramBuildInfo(cl_program programHandle, cl_device_id deviceHandle,
                             cl_program_build_info name, size_t capacity, void* value,
                             size_t* sizeResult) {
  return apiCall(programHandle, [&] {
    const auto& program = checked<Program>(programHandle);
    const auto& device = checked<Device>(deviceHandle);
    require(program.hasDevice(device), CL_INVALID_DEVICE,
            "device is not one of the program's devices");
    answerBuildQuery(program.lastBuild(device), name, {capacity, value, sizeResult});
  });
}
