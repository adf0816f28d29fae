// Programs in SPIR-V.
#include "api/boundary.h"
#include "api/handles.h"
#include "compiler/spirv/check_module.h"
#include "runtime/objects/program.h"

using namespace weft;

cl_program clCreateProgramWithIL(cl_context contextHandle, const void* il, size_t length,
                                 cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    require(il != nullptr, CL_INVALID_VALUE, "il is NULL");
    require(length > 0, CL_INVALID_VALUE, "length is 0");
    const spirv::Module module({static_cast<const char*>(il), length});
    spirv::checkModule(module);
    return make<Program>(context, std::make_unique<spirv::SpecializedModule>(module));
  });
}

cl_program clCreateProgramWithILKHR(cl_context context, const void* il, size_t length,
                                    cl_int* errorCode) {
  return clCreateProgramWithIL(context, il, length, errorCode);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint specId, size_t size,
                                          const void* value) {
  return apiCall(program, [&] {
    spirv::SpecializedModule* module = checked<Program>(program).il();
    require(module != nullptr, CL_INVALID_PROGRAM, "program was not created from SPIR-V");
    module->set(specId, size, value);
  });
}
