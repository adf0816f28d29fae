#include "tools/command/program_binary.h"

#include "compiler/frontend/container.h"
#include "support/error.h"
#include "support/error_names.h"
#include "tools/command/driver.h"

namespace weft {

std::string programBinaryOf(const Binary& binary) {
  const OpenClLibrary driver(findDriver());
  cl_device_id device = availableDevice(driver);
  cl_context context =
      WEFT_ENTRY(driver, clCreateContext)(nullptr, 1, &device, nullptr, nullptr, nullptr);

  std::string bytes = writeContainer(binary);
  size_t size = bytes.size();
  const auto* given = reinterpret_cast<const unsigned char*>(bytes.data());
  cl_program program = WEFT_ENTRY(driver, clCreateProgramWithBinary)(context, 1, &device, &size,
                                                                     &given, nullptr, nullptr);
  cl_int status = WEFT_ENTRY(driver, clBuildProgram)(program, 0, nullptr, "", nullptr, nullptr);
  const auto getInfo = WEFT_ENTRY(driver, clGetProgramInfo);
  if (status == CL_SUCCESS)
    status = getInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr);
  bytes.resize(size);
  char* room = bytes.data();
  if (status == CL_SUCCESS)
    status = getInfo(program, CL_PROGRAM_BINARIES, sizeof(room), &room, nullptr);

  WEFT_ENTRY(driver, clReleaseProgram)(program);
  WEFT_ENTRY(driver, clReleaseContext)(context);
  require(status == CL_SUCCESS, status, "the driver refused the program with {}",
          errorName(status));
  return bytes;
}

}  // namespace weft
