#include "api/direct3d.h"

#include "support/error.h"

namespace weft {

std::shared_ptr<sharing::GraphicsContext> joinDirect3d(
    std::span<const Direct3dProperty> properties) {
  fail(CL_INVALID_PROPERTY, "{} in properties needs Windows", properties[0].spelling);
}

void answerAboutDirect3d(const Context&, cl_context_info name, const Answer&) { rejectQuery(name); }
void answerAboutDirect3d(const Memory&, cl_mem_info name, const Answer&) { rejectQuery(name); }
void answerAboutDirect3d(const Image&, cl_image_info name, const Answer&) { rejectQuery(name); }

}  // namespace weft
