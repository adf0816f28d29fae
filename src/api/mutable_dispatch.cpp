// Recording launches, and changing them afterwards.
#include "api/answer.h"
#include "api/boundary.h"
#include "api/checked_commands.h"
#include "api/handles.h"
#include "api/kernel_arguments.h"
#include "api/parameters.h"
#include "api/property_list.h"
#include "api/recording.h"

using namespace weft;

namespace {

void takeSizes(Size3& kept, const size_t* given, cl_uint dimensions) {
  if (given) std::copy_n(given, std::min<size_t>(dimensions, kept.size()), kept.begin());
}

void checkRecipe(const Queue& queue, LaunchRecipe& recipe, bool hasLocalSize,
                 bool mayLackArguments) {
  const Kernel& kernel = *recipe.kernel;
  recipe.hasAllArguments = kernel.arguments().areAllSet();
  const KernelInfo& info = mayLackArguments && !recipe.hasAllArguments
                               ? kernel.definitionFor(queue.device()).info()
                               : checkedLaunchable(queue, kernel);
  recipe.range =
      checkedNDRange(info, recipe.dimensions, recipe.globalOffset.data(), recipe.globalSize.data(),
                     hasLocalSize ? recipe.localSize.data() : nullptr);
}

bool hasUniformGroups(const LaunchRecipe& recipe) {
  for (size_t d = 0; d < recipe.dimensions; ++d)
    if (recipe.localSize[d] > 0 && recipe.globalSize[d] % recipe.localSize[d] != 0) return false;
  return true;
}

void checkUpdatable(const MutableLaunch& launch, const DispatchConfig& config) {
  const auto check = [&](bool isChanged, cl_bitfield field, const char* name) {
    require(!isChanged || (launch.updatableFields() & field), CL_INVALID_OPERATION,
            "the command was recorded without CL_MUTABLE_DISPATCH_{}_KHR", name);
  };
  check(config.globalOffset, CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR, "GLOBAL_OFFSET");
  check(config.globalSize, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, "GLOBAL_SIZE");
  check(config.localSize, CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR, "LOCAL_SIZE");
  check(config.argumentCount || config.pointerCount, CL_MUTABLE_DISPATCH_ARGUMENTS_KHR,
        "ARGUMENTS");
  check(config.execInfoCount, CL_MUTABLE_DISPATCH_EXEC_INFO_KHR, "EXEC_INFO");
}

void change(LaunchRecipe& recipe, const DispatchConfig& config) {
  require(config.dimensions == 0 || config.dimensions == recipe.dimensions, CL_INVALID_OPERATION,
          "work_dim is {}, and the command was recorded with {}", config.dimensions,
          recipe.dimensions);
  const bool wasUniform = hasUniformGroups(recipe);
  takeSizes(recipe.globalOffset, config.globalOffset, recipe.dimensions);
  takeSizes(recipe.globalSize, config.globalSize, recipe.dimensions);
  takeSizes(recipe.localSize, config.localSize, recipe.dimensions);
  require(hasUniformGroups(recipe) == wasUniform, CL_INVALID_OPERATION,
          "the new sizes change whether all work-groups have one size");

  for (const auto& argument :
       checkedList("num_args", config.argumentCount, "arg_list", config.arguments))
    setArgument(*recipe.kernel, argument.arg_index, argument.arg_size, argument.arg_value);
  for (const auto& pointer :
       checkedList("num_svm_args", config.pointerCount, "arg_svm_list", config.pointers))
    setPointerArgument(*recipe.kernel, pointer.arg_index, pointer.arg_value);
  for (const auto& info :
       checkedList("num_exec_infos", config.execInfoCount, "exec_info_list", config.execInfos))
    setExecInfo(*recipe.kernel, info.param_name, info.param_value_size, info.param_value);
}

}  // namespace

cl_int weft::clCommandNDRangeKernelKHR(cl_command_buffer_khr bufferHandle, cl_command_queue unused,
                                       const cl_properties* properties, cl_kernel kernelHandle,
                                       cl_uint dimensions, SizeList globalOffset,
                                       SizeList globalSize, SizeList localSize, cl_uint waitCount,
                                       const cl_sync_point_khr* waitList, cl_sync_point_khr* point,
                                       cl_mutable_command_khr* handle) {
  return apiCall(bufferHandle, [&] {
    CommandBuffer& buffer =
        Recording{bufferHandle, unused, properties, waitCount, waitList}.checkedBuffer();
    auto& kernel = checkedIn<Kernel>(buffer.context(), kernelHandle);
    cl_bitfield fields = allMutableFields;
    bool promisesNoMoreGroups = buffer.options().promisesNoMoreGroups;
    auto kept =
        readProperties(properties, CL_INVALID_VALUE, [&](cl_properties name, cl_properties value) {
          if (name == CL_MUTABLE_DISPATCH_ASSERTS_KHR) {
            promisesNoMoreGroups |= checkedGroupPromise(value);
            return;
          }
          require(name == CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_INVALID_VALUE,
                  "properties has the unknown name {:#x}", name);
          checkKnownBits("CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR", value, allMutableFields);
          fields = value;
        });
    require(localSize || !promisesNoMoreGroups, CL_INVALID_VALUE,
            "local_work_size is NULL, and the number of work-groups is asserted not to grow");

    LaunchRecipe recipe = {make<Kernel>(kernel), dimensions};
    takeSizes(recipe.globalOffset, globalOffset, dimensions);
    takeSizes(recipe.globalSize, globalSize, dimensions);
    takeSizes(recipe.localSize, localSize, dimensions);
    checkRecipe(buffer.queue(), recipe, localSize,
                buffer.options().isMutable && (fields & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR));
    Ref<Command> step = recipe.makeStep(buffer.queue());
    Ref<MutableLaunch> launch;
    if (handle)
      launch = make<MutableLaunch>(buffer, kernel, std::move(kept), fields, std::move(recipe));
    const cl_sync_point_khr recorded = buffer.record(std::move(step), launch);
    if (point) *point = recorded;
    if (handle) *handle = launch.get();
  });
}

cl_int weft::clUpdateMutableCommandsKHR(cl_command_buffer_khr handle, cl_uint count,
                                        const cl_uint* types, const void** configs) {
  return apiCall(handle, [&] {
    auto& buffer = checked<CommandBuffer>(handle);
    require(buffer.isFinal(), CL_INVALID_OPERATION, "command_buffer has not been finalized");
    require(buffer.options().isMutable, CL_INVALID_OPERATION,
            "command_buffer was created without CL_COMMAND_BUFFER_MUTABLE_KHR");
    for (const cl_uint type : checkedList("num_configs", count, "config_types", types))
      require(type == DispatchConfig::type, CL_INVALID_VALUE,
              "config_types has the unknown type {}", type);
    CommandBuffer::Update update(buffer);
    for (const void* element : checkedList("num_configs", count, "configs", configs)) {
      require(element, CL_INVALID_VALUE, "an element of configs is NULL");
      const auto& config = *static_cast<const DispatchConfig*>(element);
      auto& launch = checked<MutableLaunch>(config.command);
      require(&launch.owner() == &buffer, CL_INVALID_MUTABLE_COMMAND_KHR,
              "command was recorded in another command buffer");
      checkUpdatable(launch, config);
      LaunchRecipe& recipe = update.draftOf(launch);
      change(recipe, config);
      checkRecipe(buffer.queue(), recipe, config.localSize || recipe.localSize[0] > 0, true);
    }
    update.commit();
  });
}

cl_int clGetMutableCommandInfoKHR(cl_mutable_command_khr handle, cl_mutable_command_info_khr name,
                                  size_t capacity, void* value, size_t* sizeResult) {
  return apiCall(handle, [&] {
    const MutableLaunch& launch = checked<MutableLaunch>(handle);
    const LaunchRecipe recipe = launch.recipe();
    const Answer answer(capacity, value, sizeResult);
    const auto setSizes = [&](const Size3& sizes) {
      answer.setArray(std::span(sizes).first(recipe.dimensions));
    };
    switch (name) {
      case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
        return answer.set<cl_command_queue>(&launch.owner().queue());
      case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR:
        return answer.set<cl_command_buffer_khr>(&launch.owner());
      case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR:
        return answer.set<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL);
      case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: return answer.setArray(launch.properties());
      case CL_MUTABLE_DISPATCH_KERNEL_KHR: return answer.set<cl_kernel>(&launch.original());
      case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: return answer.set<cl_uint>(recipe.dimensions);
      case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: return setSizes(recipe.globalOffset);
      case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: return setSizes(recipe.globalSize);
      case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: return setSizes(recipe.localSize);
      default: rejectQuery(name);
    }
  });
}
