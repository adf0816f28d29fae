#include "compiler/features.h"

#include "support/system.h"

namespace weft {
namespace {

constexpr cl_version firstRevision = CL_MAKE_VERSION(1, 0, 0);

constexpr Feature api(std::string_view name, cl_version version = firstRevision) {
  return {name, version, Feature::Kind::apiExtension};
}

constexpr Feature language(std::string_view name, cl_version version = firstRevision) {
  return {name, version, Feature::Kind::languageExtension};
}

constexpr Feature feature(std::string_view name) {
  return {name, CL_MAKE_VERSION(3, 0, 0), Feature::Kind::languageFeature};
}

// So many come first in the table.
constexpr size_t onlyOnWindows = 3;

constexpr Feature table[] = {
    api("cl_khr_d3d10_sharing"),
    api("cl_khr_d3d11_sharing"),
    api("cl_khr_dx9_media_sharing"),

    api("cl_ext_buffer_device_address", CL_MAKE_VERSION(1, 0, 2)),
    api("cl_ext_cxx_for_opencl"),
    api("cl_ext_image_requirements_info", CL_MAKE_VERSION(0, 5, 0)),
    api("cl_ext_immutable_memory_objects"),
    api("cl_intel_spirv_subgroups"),
    api("cl_intel_unified_shared_memory", CL_MAKE_VERSION(1, 2, 0)),
    api("cl_khr_command_buffer", CL_MAKE_VERSION(0, 9, 8)),
    api("cl_khr_command_buffer_mutable_dispatch", CL_MAKE_VERSION(0, 9, 5)),
    api("cl_khr_create_command_queue"),
    api("cl_khr_device_uuid"),
    api("cl_khr_expect_assume"),
    api("cl_khr_extended_versioning"),
    api("cl_khr_gl_event"),
    api("cl_khr_gl_sharing"),
    api("cl_khr_icd", CL_MAKE_VERSION(2, 0, 0)),
    api("cl_khr_il_program"),
    api("cl_khr_image2d_from_buffer"),
    api("cl_khr_semaphore"),
    api("cl_khr_spirv_linkonce_odr"),
    api("cl_khr_spirv_no_integer_wrap_decoration"),
    api("cl_khr_spirv_queries"),
    api("cl_khr_suggested_local_work_size"),

    language("cl_ext_float_atomics"),
    language("cl_intel_required_subgroup_size"),
    language("cl_intel_subgroup_local_block_io"),
    language("cl_intel_subgroups"),
    language("cl_intel_subgroups_char"),
    language("cl_intel_subgroups_long"),
    language("cl_intel_subgroups_short", CL_MAKE_VERSION(1, 1, 0)),
    language("cl_khr_3d_image_writes"),
    language("cl_khr_byte_addressable_store"),
    language("cl_khr_depth_images"),
    language("cl_khr_extended_async_copies"),
    language("cl_khr_extended_bit_ops"),
    language("cl_khr_fp16"),
    language("cl_khr_fp64"),
    language("cl_khr_global_int32_base_atomics"),
    language("cl_khr_global_int32_extended_atomics"),
    language("cl_khr_int64_base_atomics"),
    language("cl_khr_int64_extended_atomics"),
    language("cl_khr_integer_dot_product", CL_MAKE_VERSION(2, 0, 0)),
    language("cl_khr_kernel_clock"),
    language("cl_khr_local_int32_base_atomics"),
    language("cl_khr_local_int32_extended_atomics"),
    language("cl_khr_mipmap_image"),
    language("cl_khr_mipmap_image_writes"),
    language("cl_khr_srgb_image_writes"),
    language("cl_khr_subgroup_ballot"),
    language("cl_khr_subgroup_clustered_reduce"),
    language("cl_khr_subgroup_extended_types"),
    language("cl_khr_subgroup_non_uniform_arithmetic"),
    language("cl_khr_subgroup_non_uniform_vote"),
    language("cl_khr_subgroup_rotate"),
    language("cl_khr_subgroup_shuffle"),
    language("cl_khr_subgroup_shuffle_relative"),
    language("cl_khr_subgroups"),

    feature("__opencl_c_3d_image_writes"),
    feature("__opencl_c_atomic_order_acq_rel"),
    feature("__opencl_c_atomic_order_seq_cst"),
    feature("__opencl_c_atomic_scope_all_devices"),
    feature("__opencl_c_atomic_scope_device"),
    feature("__opencl_c_device_enqueue"),
    feature("__opencl_c_ext_fp16_global_atomic_add"),
    feature("__opencl_c_ext_fp16_global_atomic_load_store"),
    feature("__opencl_c_ext_fp16_global_atomic_min_max"),
    feature("__opencl_c_ext_fp16_local_atomic_add"),
    feature("__opencl_c_ext_fp16_local_atomic_load_store"),
    feature("__opencl_c_ext_fp16_local_atomic_min_max"),
    feature("__opencl_c_ext_fp32_global_atomic_add"),
    feature("__opencl_c_ext_fp32_global_atomic_min_max"),
    feature("__opencl_c_ext_fp32_local_atomic_add"),
    feature("__opencl_c_ext_fp32_local_atomic_min_max"),
    feature("__opencl_c_ext_fp64_global_atomic_add"),
    feature("__opencl_c_ext_fp64_global_atomic_min_max"),
    feature("__opencl_c_ext_fp64_local_atomic_add"),
    feature("__opencl_c_ext_fp64_local_atomic_min_max"),
    feature("__opencl_c_fp64"),
    feature("__opencl_c_generic_address_space"),
    feature("__opencl_c_images"),
    feature("__opencl_c_int64"),
    feature("__opencl_c_integer_dot_product_input_4x8bit"),
    feature("__opencl_c_integer_dot_product_input_4x8bit_packed"),
    feature("__opencl_c_kernel_clock_scope_device"),
    feature("__opencl_c_kernel_clock_scope_sub_group"),
    feature("__opencl_c_kernel_clock_scope_work_group"),
    feature("__opencl_c_pipes"),
    feature("__opencl_c_program_scope_global_variables"),
    feature("__opencl_c_read_write_images"),
    feature("__opencl_c_subgroups"),
    feature("__opencl_c_work_group_collective_functions"),
};

constexpr cl_version versions[] = {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(1, 1, 0),
                                   CL_MAKE_VERSION(1, 2, 0), CL_MAKE_VERSION(2, 0, 0),
                                   CL_MAKE_VERSION(3, 0, 0), CL_MAKE_VERSION(3, 1, 0)};

}  // namespace

std::span<const Feature> features() {
  return std::span(table).subspan(isWindows ? 0 : onlyOnWindows);
}

std::span<const cl_version> languageVersions() { return versions; }

}  // namespace weft
