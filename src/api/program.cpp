// Creating, retaining and releasing program objects.
#include "runtime/objects/program.h"

#include <algorithm>

#include "api/boundary.h"
#include "api/handles.h"
#include "api/parameters.h"
#include "api/program_devices.h"
#include "compiler/frontend/container.h"
#include "compiler/frontend/source_text.h"

using namespace weft;

namespace {

std::vector<Ref<Device>> requiredDeviceList(const Context& context, cl_uint count,
                                            const cl_device_id* list) {
  require(list != nullptr, CL_INVALID_VALUE, "device_list is NULL");
  return checkedDeviceList(count, list, context.devices(), "context");
}

// Gives every binary its status before it fails for the first bad one.
std::vector<std::shared_ptr<const Binary>> readBinaries(cl_uint count, const size_t* lengths,
                                                        const unsigned char** binaries,
                                                        cl_int* statuses) {
  std::vector<std::shared_ptr<const Binary>> result;
  std::optional<Error> firstError;
  for (cl_uint i = 0; i < count; ++i) {
    try {
      require(lengths[i] > 0, CL_INVALID_VALUE, "lengths[{}] is 0", i);
      require(binaries[i] != nullptr, CL_INVALID_VALUE, "binaries[{}] is NULL", i);
      const std::string_view bytes(reinterpret_cast<const char*>(binaries[i]), lengths[i]);
      // Devices with the same binary are built together, and share their code.
      const bool repeats = i > 0 && !firstError && lengths[i] == lengths[i - 1] &&
                           std::equal(binaries[i], binaries[i] + lengths[i], binaries[i - 1]);
      result.push_back(repeats ? result.back() : std::make_shared<Binary>(readContainer(bytes)));
      if (statuses) statuses[i] = CL_SUCCESS;
    } catch (const Error& error) {
      if (statuses) statuses[i] = error.code();
      if (!firstError) firstError = error;
    }
  }
  if (firstError) throw Error(*firstError);
  return result;
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context contextHandle, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    requiredList("count", count, "strings", strings);
    Program::Source source;
    for (cl_uint i = 0; i < count; ++i) {
      require(strings[i] != nullptr, CL_INVALID_VALUE, "strings[{}] is NULL", i);
      const auto piece = lengths && lengths[i] > 0 ? std::string_view(strings[i], lengths[i])
                                                   : std::string_view(strings[i]);
      source.asGiven += piece;
      source.decoded += decodeSource(piece);
    }
    std::erase(source.asGiven, '\0');
    return make<Program>(context, std::move(source));
  });
}

cl_program clCreateProgramWithBinary(cl_context contextHandle, cl_uint deviceCount,
                                     const cl_device_id* deviceList, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* statuses,
                                     cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    auto devices = requiredDeviceList(context, deviceCount, deviceList);
    require(lengths != nullptr, CL_INVALID_VALUE, "lengths is NULL");
    require(binaries != nullptr, CL_INVALID_VALUE, "binaries is NULL");
    return make<Program>(context, std::move(devices),
                         readBinaries(deviceCount, lengths, binaries, statuses));
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context contextHandle, cl_uint deviceCount,
                                             const cl_device_id* deviceList, const char* names,
                                             cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&]() -> cl_program {
    requiredDeviceList(checked<Context>(contextHandle), deviceCount, deviceList);
    require(names != nullptr, CL_INVALID_VALUE, "kernel_names is NULL");
    fail(CL_INVALID_VALUE, "kernel_names is \"{}\", but the device has no built-in kernels", names);
  });
}

cl_int clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK*)(cl_program, void*),
                                   void*) {
  return apiCall(program, [&] {
    checked<Program>(program);
    fail(CL_INVALID_OPERATION, "the device runs no destructors of program-scope variables");
  });
}

cl_int clRetainProgram(cl_program program) {
  return apiCall(program, [&] { retainHandle<Program>(program); });
}

cl_int clReleaseProgram(cl_program program) {
  return apiCall(program, [&] { releaseHandle<Program>(program); });
}
