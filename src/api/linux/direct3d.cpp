#include "api/direct3d.h"

namespace weft {

void answerAboutDirect3d(const Context&, cl_context_info name, const Answer&) { rejectQuery(name); }
void answerAboutDirect3d(const Memory&, cl_mem_info name, const Answer&) { rejectQuery(name); }
void answerAboutDirect3d(const Image&, cl_image_info name, const Answer&) { rejectQuery(name); }

}  // namespace weft
