// clGetDeviceInfo.
#include <cctype>
#include <random>

#include "api/answer.h"
#include "api/boundary.h"
#include "api/command_buffer_calls.h"
#include "api/handles.h"
#include "api/identity.h"
#include "api/platform.h"
#include "compiler/features.h"
#include "compiler/spirv/offered.h"
#include "os/cpu_topology.h"
#include "os/timer.h"
#include "runtime/host_checks/gpu_limits.h"
#include "runtime/objects/platform.h"
#include "support/cpu_level.h"
#include "support/image_limits.h"
#include "support/kernel_abi.h"
#include "support/processor.h"
#include "support/settings.h"
#include "weft/cl_newer.h"

using namespace weft;

namespace {

using Uuid = std::array<uint32_t, CL_UUID_SIZE_KHR / sizeof(uint32_t)>;
using DotProductAcceleration = cl_device_integer_dot_product_acceleration_properties_khr;

constexpr cl_device_fp_config ieee754 = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                        CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;
constexpr cl_device_atomic_capabilities allAtomics =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
    CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
constexpr cl_bitfield floatAtomics =
    CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT |
    CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT |
    CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT;
constexpr cl_bitfield anyAccess = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                                  CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                                  CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                                  CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
constexpr size_t programVariableBytes = size_t{256} << 20;

// The C++ standard fixes this mixing, so the result is the same in every process and build.
Uuid uuidOf(std::string_view text) {
  Uuid result;
  std::seed_seq(text.begin(), text.end()).generate(result.begin(), result.end());
  return result;
}

// Programs tell devices apart by it, so only the first root has that of the processor alone.
Uuid uuidOf(const Device& device) {
  const size_t index = device.rootIndex();
  return uuidOf(cpuTopology().name + (index == 0 ? "" : fmt::format(" #{}", index)));
}

// Programs that test for a vendor go by its name or by its PCI number, so the two must agree.
cl_uint vendorIdOf(std::string vendor) {
  constexpr std::pair<std::string_view, cl_uint> gpuMakers[] = {
      {"nvidia", 0x10DE}, {"amd", 0x1002},      {"advanced micro devices", 0x1002},
      {"intel", 0x8086},  {"qualcomm", 0x5143}, {"arm", 0x13B5}};
  for (char& letter : vendor) letter = std::tolower(static_cast<unsigned char>(letter));
  for (const auto& [name, id] : gpuMakers)
    if (vendor.starts_with(name)) return id;
  return processor::vendorId();
}

cl_uint nativeWidth(size_t elementBytes) { return registerBytes(cpuLevel()) / elementBytes; }

cl_device_fp_config singleConfig() {
  const cl_device_fp_config config = ieee754 | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  return hasFma(cpuLevel()) ? config : config & ~CL_FP_FMA;
}

std::vector<cl_name_version> languageVersionNames() {
  std::vector<cl_name_version> result;
  for (const cl_version version : languageVersions())
    result.push_back(nameVersion("OpenCL C", version));
  return result;
}

std::vector<cl_name_version> languageFeatures() {
  std::vector<cl_name_version> result;
  for (const Feature& feature : features())
    if (!feature.isExtension()) result.push_back(nameVersion(feature.name, feature.version));
  return result;
}

cl_device_affinity_domain affinityDomains(const Device& device) {
  const cl_device_affinity_domain domains = device.partitionableDomains();
  return domains ? domains | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE : 0;
}

Device::PartitionType partitionSchemes(const Device& device) {
  if (device.computeUnits() == 1) return {0};
  Device::PartitionType schemes = {CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS};
  if (device.partitionableDomains()) schemes.push_back(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  return schemes;
}

std::vector<cl_name_version> spirvVersions() {
  std::vector<cl_name_version> versions;
  for (unsigned minor = 0; minor <= spirv::newestMinorVersion; ++minor)
    versions.push_back({CL_MAKE_VERSION(1, minor, 0), "SPIR-V"});
  return versions;
}

std::string spirvVersionNames() {
  std::string names = "SPIR-V_1.0";
  for (unsigned minor = 1; minor <= spirv::newestMinorVersion; ++minor)
    names += fmt::format(" SPIR-V_1.{}", minor);
  return names;
}

void answerDeviceQuery(const Device& device, cl_device_info name, const Answer& answer) {
  const CpuTopology& host = cpuTopology();
  const DeviceSettings& chosen = settings().device;
  const size_t groupSize = chosen.maxWorkGroupSize();
  switch (name) {
    // Identity.
    case CL_DEVICE_TYPE: return answer.set<cl_device_type>(deviceType());
    case CL_DEVICE_PLATFORM: return answer.set<cl_platform_id>(&Platform::instance());
    case CL_DEVICE_NAME: return answer.setString(chosen.name.empty() ? host.name : chosen.name);
    case CL_DEVICE_VENDOR:
      return answer.setString(chosen.vendor.empty() ? vendorName : chosen.vendor);
    case CL_DEVICE_VENDOR_ID: return answer.set<cl_uint>(vendorIdOf(chosen.vendor));
    case CL_DEVICE_PROFILE: return answer.setString(profileName);
    case CL_DEVICE_VERSION: return answer.setString(versionName);
    case CL_DEVICE_NUMERIC_VERSION: return answer.set<cl_version>(numericVersion);
    case CL_DRIVER_VERSION: return answer.setString(WEFT_VERSION);
    case CL_DEVICE_EXTENSIONS: return answer.setString(extensionNames());
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return answer.setArray(extensionsWithVersion());
    case CL_DEVICE_UUID_KHR: return answer.set<Uuid>(uuidOf(device));
    case CL_DRIVER_UUID_KHR: return answer.set<Uuid>(uuidOf(versionName));
    case CL_DEVICE_LUID_VALID_KHR: return answer.set<cl_bool>(CL_FALSE);
    case CL_DEVICE_LUID_KHR: return answer.set<std::array<cl_uchar, CL_LUID_SIZE_KHR>>({});
    case CL_DEVICE_NODE_MASK_KHR: return answer.set<cl_uint>(0);
    // No results have been submitted to Khronos, and the answer must have the form of a date.
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return answer.setString("v0000-01-01-00");

    // The processor.
    case CL_DEVICE_AVAILABLE: return answer.set<cl_bool>(Device::isAvailable());
    case CL_DEVICE_MAX_COMPUTE_UNITS: return answer.set<cl_uint>(device.computeUnits());
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return answer.set<cl_uint>(host.megahertz);
    case CL_DEVICE_ADDRESS_BITS: return answer.set<cl_uint>(64);
    case CL_DEVICE_ENDIAN_LITTLE: return answer.set<cl_bool>(CL_TRUE);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return answer.set<size_t>(timerResolution());
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return answer.set<cl_uint>(nativeWidth(1));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return answer.set<cl_uint>(nativeWidth(2));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:  // Computed as float.
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return answer.set<cl_uint>(nativeWidth(4));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return answer.set<cl_uint>(nativeWidth(8));
    // Scalar kernels are best, since the lanes are filled with work-items.
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return answer.set<cl_uint>(1);

    // Sub-devices.
    case CL_DEVICE_PARENT_DEVICE: return answer.set<cl_device_id>(device.parent());
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
      return answer.set<cl_uint>(device.computeUnits() > 1 ? device.computeUnits() : 0);
    case CL_DEVICE_PARTITION_PROPERTIES: return answer.setArray(partitionSchemes(device));
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
      return answer.set<cl_device_affinity_domain>(affinityDomains(device));
    case CL_DEVICE_PARTITION_TYPE: return answer.setArray(device.partitionType());
    case CL_DEVICE_REFERENCE_COUNT:
      return answer.set<cl_uint>(device.parent() ? device.applicationCount() : 1);

    // Queues and launches.
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR:
      return answer.set<cl_command_queue_properties>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE |
                                                     CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return answer.set<cl_bool>(CL_TRUE);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return answer.set<cl_device_exec_capabilities>(CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return answer.set<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return answer.set<size_t>(groupSize);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return answer.set<Size3>({groupSize, groupSize, groupSize});
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return answer.set<size_t>(settings().subGroupSize);
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT: return answer.set<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return answer.set<cl_uint>(groupSize / limits::subGroupSizes[0]);
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL: return answer.setArray(limits::subGroupSizes);
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: return answer.set<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return answer.set<size_t>(limits::argumentBytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return answer.set<cl_uint>(128);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return answer.set<size_t>(size_t{1} << 20);

    // Command buffers and semaphores.
    case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
      return answer.set<cl_bitfield>(CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                                     CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR |
                                     CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR);
    case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR: return answer.set<cl_bitfield>(0);
    case CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR:
      return answer.set<cl_bitfield>(allMutableFields);
    case CL_DEVICE_SEMAPHORE_TYPES_KHR: return answer.set<cl_uint>(CL_SEMAPHORE_TYPE_BINARY_KHR);

    // Memory.
    case CL_DEVICE_GLOBAL_MEM_SIZE: return answer.set<cl_ulong>(Device::globalMemoryBytes());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      return answer.set<cl_ulong>(Device::maxAllocationBytes());
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
      return answer.set<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return answer.set<cl_ulong>(host.cacheBytes);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return answer.set<cl_uint>(host.cacheLineBytes);
    case CL_DEVICE_LOCAL_MEM_TYPE:
      return answer.set<cl_device_local_mem_type>(chosen.isGpu ? CL_LOCAL : CL_GLOBAL);
    case CL_DEVICE_LOCAL_MEM_SIZE: return answer.set<cl_ulong>(chosen.localBytes());
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return answer.set<cl_uint>(limits::alignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return answer.set<cl_uint>(limits::alignment);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
      return answer.set<size_t>(programVariableBytes);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return answer.set<cl_bool>(CL_TRUE);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return answer.set<cl_bool>(CL_FALSE);
    case CL_DEVICE_SVM_CAPABILITIES:
      return answer.set<cl_device_svm_capabilities>(
          CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
          CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS);
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    case CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL: return answer.set<cl_bitfield>(anyAccess);
    // Zero is the type's own size.
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return answer.set<cl_uint>(0);

    // Images.
    case CL_DEVICE_IMAGE_SUPPORT: return answer.set<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: return answer.set<cl_uint>(limits::imageArguments);
    case CL_DEVICE_MAX_SAMPLERS: return answer.set<cl_uint>(limits::samplerArguments);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return answer.set<size_t>(limits::image2dSize);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return answer.set<size_t>(limits::image3dSize);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return answer.set<size_t>(limits::imageArraySize);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return answer.set<size_t>(limits::imageBufferPixels);
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT: return answer.set<cl_uint>(limits::imagePitchAlignment);
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
      return answer.set<cl_uint>(limits::imageBaseAlignment);

    // The language.
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT: return answer.set<cl_bool>(CL_TRUE);
    case CL_DEVICE_OPENCL_C_VERSION: return answer.setString("OpenCL C 3.1 Weft");
    case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:
      return answer.set<cl_version>(languageVersions().back());
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return answer.setArray(languageVersionNames());
    case CL_DEVICE_OPENCL_C_FEATURES: return answer.setArray(languageFeatures());
    // That of -cl-std=CLC++. A cl_version has no room for 2021.
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT:
      return answer.set<cl_version>(CL_MAKE_VERSION(1, 0, 0));
    case CL_DEVICE_HALF_FP_CONFIG: return answer.set<cl_device_fp_config>(ieee754 & ~CL_FP_FMA);
    case CL_DEVICE_SINGLE_FP_CONFIG: return answer.set<cl_device_fp_config>(singleConfig());
    case CL_DEVICE_DOUBLE_FP_CONFIG: return answer.set<cl_device_fp_config>(ieee754);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return answer.set<cl_device_atomic_capabilities>(allAtomics);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return answer.set<cl_device_atomic_capabilities>(allAtomics |
                                                       CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT:
    case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT:
    case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT: return answer.set<cl_bitfield>(floatAtomics);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      return answer.set<cl_bitfield>(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                                     CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      return answer.set<DotProductAcceleration>({});
    case CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR:
      return answer.set<cl_bitfield>(CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR |
                                     CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR |
                                     CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR);

    // SPIR-V.
    case CL_DEVICE_IL_VERSION: return answer.setString(spirvVersionNames());
    case CL_DEVICE_ILS_WITH_VERSION: return answer.setArray(spirvVersions());
    case CL_DEVICE_SPIRV_CAPABILITIES_KHR: return answer.setArray(spirv::capabilities());
    case CL_DEVICE_SPIRV_EXTENSIONS_KHR: return answer.setArray(spirv::extensions());
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
      return answer.setArray(spirv::instructionSets());

    // Pipes and device queues. Counts that have no limit get a round figure.
    case CL_DEVICE_PIPE_SUPPORT: return answer.set<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_PIPE_ARGS: return answer.set<cl_uint>(64);
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS: return answer.set<cl_uint>(1024);
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE: return answer.set<cl_uint>(limits::pipePacketBytes);
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      return answer.set<cl_bitfield>(CL_DEVICE_QUEUE_SUPPORTED |
                                     CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT);
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE: return answer.set<cl_uint>(limits::deviceQueueBytes);
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES: return answer.set<cl_uint>(64);
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS: return answer.set<cl_uint>(limits::deviceEvents);

    // There are no built-in kernels.
    case CL_DEVICE_BUILT_IN_KERNELS: return answer.setString("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return answer.setBytes(nullptr, 0);

    default: rejectQuery(name);
  }
}

}  // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* value,
                       size_t* sizeResult) {
  return apiCall(device, [&] {
    answerDeviceQuery(checked<Device>(device), name, {capacity, value, sizeResult});
    if (checksHost()) [[unlikely]]
      noteDeviceQuery(name);
  });
}
