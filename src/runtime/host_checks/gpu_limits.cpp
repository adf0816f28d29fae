#include "runtime/host_checks/gpu_limits.h"

#include "runtime/host_checks/host_report.h"
#include "runtime/reports/publish.h"
#include "support/settings.h"

namespace weft {
namespace {

struct Limit {
  cl_device_info query;
  const char* queryName;
  const char* what;
  size_t most;
  size_t (*usedBy)(const Kernel&, const NDRange&);
};

bool isConstant(const ArgumentInfo& argument) {
  return argument.kind == ArgumentKind::constantPointer;
}

size_t largestConstantBuffer(const Kernel& kernel, const NDRange&) {
  size_t largest = 0;
  for (size_t index = 0; const Memory* buffer : kernel.arguments().objects())
    if (isConstant(kernel.info().arguments[index++]) && buffer)
      largest = std::max(largest, buffer->size());
  return largest;
}

#define WEFT_QUERY(name) name, #name
constexpr Limit gpuLimits[] = {
    {WEFT_QUERY(CL_DEVICE_LOCAL_MEM_SIZE), "bytes of local memory", 48 << 10,
     [](const Kernel& kernel, const NDRange&) {
       return kernel.info().localBytes + kernel.arguments().localBytes();
     }},
    {WEFT_QUERY(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), "bytes in a constant buffer", 64 << 10,
     largestConstantBuffer},
    {WEFT_QUERY(CL_DEVICE_MAX_CONSTANT_ARGS), "constant arguments", 8,
     [](const Kernel& kernel, const NDRange&) -> size_t {
       return std::ranges::count_if(kernel.info().arguments, isConstant);
     }},
    {WEFT_QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES), "work-items along a group's third dimension", 64,
     [](const Kernel&, const NDRange& range) { return range.localSize[2]; }},
};
#undef WEFT_QUERY

std::atomic<bool> wasAsked[std::size(gpuLimits)];

}  // namespace

void noteDeviceQuery(cl_device_info name) {
  for (size_t i = 0; i < std::size(gpuLimits); ++i)
    if (gpuLimits[i].query == name) wasAsked[i] = true;
}

void checkGpuLimits(const CallSite& site, const Kernel& kernel, const NDRange& range) {
  if (!settings().device.isGpu) return;
  for (size_t i = 0; i < std::size(gpuLimits); ++i) {
    const Limit& limit = gpuLimits[i];
    const size_t used = limit.usedBy(kernel, range);
    if (wasAsked[i] || used <= limit.most) continue;
    Report report = reportOn(site, ReportKind::gpuLimit,
                             fmt::format("kernel '{}' has {} {}, and many GPUs allow {}",
                                         kernel.info().name, used, limit.what, limit.most),
                             kernel.info().name);
    report.severity = Severity::warning;
    report.details.push_back(fmt::format("the program has not asked for {}", limit.queryName));
    publish(std::move(report), kernel.context().errors());
  }
}

}  // namespace weft
