// Building, compiling and linking programs. Each call finishes its work before it returns.
#include <algorithm>

#include "api/boundary.h"
#include "api/handles.h"
#include "api/parameters.h"
#include "api/program_devices.h"
#include "runtime/objects/platform.h"
#include "runtime/objects/program.h"

using namespace weft;

namespace {

using Binaries = std::vector<std::shared_ptr<const Binary>>;

// The two parameters that these calls end with, and the log of the step that failed.
class Completion {
 public:
  using Callback = void(CL_CALLBACK*)(cl_program, void*);

  Completion(Callback callback, void* userData) : callback_(callback), userData_(userData) {
    require(callback || !userData, CL_INVALID_VALUE, "user_data is given, but pfn_notify is NULL");
  }

  void note(std::optional<std::string> failedLog) {
    if (failedLog) failedLog_ = std::move(failedLog);
  }

  // The callback may release the program, so callers hold it until the error has been reported.
  void report(Program& program, cl_int failureCode) const {
    if (callback_) callback_(program.handle(), userData_);
    if (failedLog_)
      fail(failureCode, "program has errors, and the first in its build log is: {}", firstError());
  }

 private:
  std::string_view firstError() const {
    std::string_view log = *failedLog_;
    log.remove_prefix(log.rfind('\n', log.find("error: ")) + 1);
    return log.substr(0, log.find('\n'));
  }

  Callback callback_;
  void* userData_;
  std::optional<std::string> failedLog_;
};

// Devices whose inputs are the same, as they nearly always are, share one step.
struct DeviceGroup {
  Binaries inputs;
  std::vector<Ref<Device>> devices;
};

void addToGroup(std::vector<DeviceGroup>& groups, const Ref<Device>& device, Binaries inputs) {
  const auto group = std::ranges::find(groups, inputs, &DeviceGroup::inputs);
  if (group == groups.end())
    groups.push_back({std::move(inputs), {device}});
  else
    group->devices.push_back(device);
}

std::vector<DeviceGroup> storedExecutables(const Program& program,
                                           std::span<const Ref<Device>> devices) {
  std::vector<DeviceGroup> groups;
  for (const auto& device : devices) {
    const auto binary = program.lastBuild(*device).binary;
    require(binary->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_INVALID_BINARY,
            "program's binary is a compiled object or a library, which needs clLinkProgram");
    addToGroup(groups, device, {binary});
  }
  return groups;
}

std::vector<DeviceGroup> linkInputs(const Context& context, std::span<const cl_program> handles,
                                    std::span<const Ref<Device>> devices) {
  std::vector<const Program*> programs;
  for (cl_program handle : handles)
    programs.push_back(&checkedIn<Program>(context, handle, "an entry of input_programs"));

  std::vector<DeviceGroup> groups;
  for (const auto& device : devices) {
    Binaries inputs;
    for (const Program* program : programs) {
      const Program::Build build = program->lastBuild(*device);
      require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
              "an entry of input_programs is still being compiled");
      if (build.binary && build.binary->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        inputs.push_back(build.binary);
    }
    if (inputs.empty()) continue;
    require(inputs.size() == programs.size(), CL_INVALID_OPERATION,
            "only {} of the {} input_programs are compiled objects or libraries", inputs.size(),
            programs.size());
    addToGroup(groups, device, std::move(inputs));
  }
  require(!groups.empty(), CL_INVALID_OPERATION,
          "no entry of input_programs is a compiled object or a library");
  return groups;
}

std::vector<SourceFile> embeddedHeaders(const Context& context, cl_uint count,
                                        const cl_program* headers, const char** names) {
  require(count == 0 ? !headers && !names : headers && names, CL_INVALID_VALUE,
          "num_input_headers is {}, so input_headers and header_include_names must {}be NULL",
          count, count == 0 ? "" : "not ");
  std::vector<SourceFile> files;
  for (cl_uint i = 0; i < count; ++i) {
    const auto& header = checkedIn<Program>(context, headers[i], "an entry of input_headers");
    require(header.origin() == Program::Origin::source, CL_INVALID_OPERATION,
            "input_headers[{}] was not created from source", i);
    require(names[i] != nullptr, CL_INVALID_VALUE, "header_include_names[{}] is NULL", i);
    files.push_back({names[i], header.source().decoded});
  }
  return files;
}

}  // namespace

cl_int clBuildProgram(cl_program programHandle, cl_uint deviceCount, const cl_device_id* deviceList,
                      const char* optionsOrNull, Completion::Callback callback, void* userData) {
  Ref<Program> program;
  return apiCall(programHandle, [&] {
    program = checked<Program>(programHandle);
    const auto devices = checkedDeviceList(deviceCount, deviceList, program->devices(), "program");
    Completion completion(callback, userData);
    require(program->origin() != Program::Origin::link, CL_INVALID_OPERATION,
            "program was made by clLinkProgram, and cannot be built");
    const std::string options = optionsOrNull ? optionsOrNull : "";

    if (program->isCompilable()) {
      const auto step = [&] {
        return buildSource({program->input(), options}, DiskCache::ofUser());
      };
      completion.note(program->build(devices, options, step));
    } else {
      for (const DeviceGroup& group : storedExecutables(*program, devices)) {
        const auto step = [&] {
          return buildBinary(*group.inputs.front(), options, DiskCache::ofUser());
        };
        completion.note(program->build(group.devices, options, step));
      }
    }
    completion.report(*program, CL_BUILD_PROGRAM_FAILURE);
  });
}

cl_int clCompileProgram(cl_program programHandle, cl_uint deviceCount,
                        const cl_device_id* deviceList, const char* options, cl_uint headerCount,
                        const cl_program* headers, const char** headerNames,
                        Completion::Callback callback, void* userData) {
  Ref<Program> program;
  return apiCall(programHandle, [&] {
    program = checked<Program>(programHandle);
    const auto devices = checkedDeviceList(deviceCount, deviceList, program->devices(), "program");
    const SourceUnit unit{program->input(), options ? options : "",
                          embeddedHeaders(program->context(), headerCount, headers, headerNames)};
    Completion completion(callback, userData);
    require(program->isCompilable(), CL_INVALID_OPERATION,
            "program was not created from source or from SPIR-V");
    const auto step = [&] { return compileSource(unit, DiskCache::ofUser()); };
    completion.note(program->build(devices, unit.options, step));
    completion.report(*program, CL_COMPILE_PROGRAM_FAILURE);
  });
}

// A link that fails still returns its program, which holds the log.
cl_program clLinkProgram(cl_context contextHandle, cl_uint deviceCount,
                         const cl_device_id* deviceList, const char* optionsOrNull,
                         cl_uint inputCount, const cl_program* inputs,
                         Completion::Callback callback, void* userData, cl_int* errorCode) {
  const HostCall scope(__func__);
  Ref<Program> program;
  cl_program result = nullptr;
  const cl_int code = apiCall(contextHandle, [&] {
    auto& context = checked<Context>(contextHandle);
    auto devices = checkedDeviceList(deviceCount, deviceList, context.devices(), "context");
    const std::span handles =
        requiredList("num_input_programs", inputCount, "input_programs", inputs);
    Completion completion(callback, userData);
    const auto groups = linkInputs(context, handles, devices);
    const std::string_view options = optionsOrNull ? optionsOrNull : "";

    program = make<Program>(context, std::move(devices));
    for (const DeviceGroup& group : groups) {
      const auto step = [&] { return linkBinaries(group.inputs, options, DiskCache::ofUser()); };
      completion.note(program->build(group.devices, options, step));
    }
    result = handOut(program);
    completion.report(*program, CL_LINK_PROGRAM_FAILURE);
  });
  if (errorCode) *errorCode = code;
  return result;
}

// The compiler keeps too little between builds to be worth unloading.
cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
  return apiCall(platform, [&] { checked<Platform>(platform); });
}

cl_int clUnloadCompiler() { return CL_SUCCESS; }
