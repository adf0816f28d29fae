#include "compiler/spirv/offered.h"

namespace weft::spirv {
namespace {

using enum spv::Capability;

constexpr spv::Capability capabilityList[] = {
    // The language.
    Addresses, Kernel, Linkage, GenericPointer, Vector16, Int8, Int16, Int64, Float16Buffer,
    Float16, Float64, ArbitraryPrecisionIntegersINTEL, FunctionPointersINTEL,
    IndirectReferencesINTEL,
    // Images.
    ImageBasic, ImageReadWrite, ImageMipmap, LiteralSampler, Sampled1D, Image1D, SampledBuffer,
    ImageBuffer,
    // Atomics.
    Int64Atomics, AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT,
    AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT,
    // Groups.
    Groups, SubgroupDispatch, GroupNonUniform, GroupNonUniformVote, GroupNonUniformBallot,
    GroupNonUniformArithmetic, GroupNonUniformClustered, GroupNonUniformShuffle,
    GroupNonUniformShuffleRelative, GroupNonUniformRotateKHR, GroupUniformArithmeticKHR,
    SubgroupShuffleINTEL, SubgroupBufferBlockIOINTEL, SubgroupImageBlockIOINTEL,
    // Pipes and device-side enqueue.
    Pipes, DeviceEnqueue,
    // Further operations.
    BitInstructions, DotProduct, DotProductInput4x8Bit, DotProductInput4x8BitPacked, ShaderClockKHR,
    // Hints.
    ExpectAssumeKHR, FPFastMathModeINTEL, MemoryAccessAliasingINTEL, OptNoneINTEL,
    UniformDecoration, UnstructuredLoopControlsINTEL};

constexpr const char* extensionList[] = {"SPV_ALTERA_arbitrary_precision_integers",
                                         "SPV_EXT_relaxed_printf_string_address_space",
                                         "SPV_EXT_shader_atomic_float16_add",
                                         "SPV_EXT_shader_atomic_float_add",
                                         "SPV_EXT_shader_atomic_float_min_max",
                                         "SPV_INTEL_arbitrary_precision_integers",
                                         "SPV_INTEL_fp_fast_math_mode",
                                         "SPV_INTEL_function_pointers",
                                         "SPV_INTEL_memory_access_aliasing",
                                         "SPV_INTEL_optnone",
                                         "SPV_INTEL_subgroups",
                                         "SPV_INTEL_unstructured_loop_controls",
                                         "SPV_KHR_bit_instructions",
                                         "SPV_KHR_expect_assume",
                                         "SPV_KHR_integer_dot_product",
                                         "SPV_KHR_linkonce_odr",
                                         "SPV_KHR_no_integer_wrap_decoration",
                                         "SPV_KHR_non_semantic_info",
                                         "SPV_KHR_shader_clock",
                                         "SPV_KHR_subgroup_rotate",
                                         "SPV_KHR_uniform_group_instructions"};

constexpr const char* instructionSetList[] = {"OpenCL.std", "OpenCL.DebugInfo.100"};

}  // namespace

std::span<const spv::Capability> capabilities() { return capabilityList; }
std::span<const char* const> extensions() { return extensionList; }
std::span<const char* const> instructionSets() { return instructionSetList; }

}  // namespace weft::spirv
