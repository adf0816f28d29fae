#include "tools/services/program_binary.h"

#include "compiler/frontend/container.h"
#include "support/error.h"
#include "support/error_names.h"
#include "tools/services/available_device.h"

namespace weft {

std::string programBinaryOf(const Binary& binary) {
  cl_device_id device = availableDevice();
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);

  std::string bytes = writeContainer(binary);
  size_t size = bytes.size();
  const auto* given = reinterpret_cast<const unsigned char*>(bytes.data());
  cl_program program =
      clCreateProgramWithBinary(context, 1, &device, &size, &given, nullptr, nullptr);
  cl_int status = clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
  if (status == CL_SUCCESS)
    status = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr);
  bytes.resize(size);
  char* room = bytes.data();
  if (status == CL_SUCCESS)
    status = clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(room), &room, nullptr);

  clReleaseProgram(program);
  clReleaseContext(context);
  require(status == CL_SUCCESS, status, "the driver refused the program with {}",
          errorName(status));
  return bytes;
}

}  // namespace weft
