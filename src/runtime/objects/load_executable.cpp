#include "runtime/objects/load_executable.h"

#include "compiler/cache/disk_cache.h"
#include "compiler/variants/tuned_variant.h"
#include "exec/ndrange.h"
#include "support/error.h"
#include "support/kernel_printf.h"

namespace weft {
namespace {

void runInitializer(Executable& executable) {
  require(!executable.program().initializer->enqueues, CL_BUILD_PROGRAM_FAILURE,
          "the constructor of a program-scope variable uses device-side enqueue");
  constexpr Size3 one = {1, 1, 1};
  constexpr Launch launch = {one, {}, one, one, one, /*dimensions=*/1};
  const Variant& variant =
      executable.variant(executable.program().kernels.size(), {launch, /*hasSmallBuffers=*/true})
          .best();
  Pace pace;
  runKernel(Device::root().executor(), {variant, nullptr, launch, {{}, one}}, pace);
  flushKernelPrintf();
}

}  // namespace

DeviceExecutables loadExecutables(std::shared_ptr<const PortableProgram> program,
                                  std::span<const Device* const> devices) {
  const auto first = std::make_shared<Executable>(std::move(program), DiskCache::ofUser());
  if (first->program().initializer) runInitializer(*first);
  DeviceExecutables executables;
  for (const Device* device : devices) {
    const bool needsCopy = !executables.empty() && first->program().variableBytes != 0;
    const auto own = needsCopy ? std::make_shared<Executable>(*first) : first;
    if (needsCopy && own->program().initializer) runInitializer(*own);
    executables[device] = own;
  }
  return executables;
}

}  // namespace weft
