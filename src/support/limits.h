// Sizes that the device reports and that both the compiler and the runtime rely on.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::limits {

inline constexpr size_t workGroupSize = 4096;
// The same on every CPU and in every variant, so that collectives give the same bits everywhere.
inline constexpr unsigned subGroupSize = 16;
// What a kernel may require instead.
inline constexpr size_t subGroupSizes[] = {4, 8, 16, 32, 64};
// Of a packet, and of one of its rows.
inline constexpr unsigned mostLanes = 256;
inline constexpr unsigned mostColumns = 128;
inline constexpr size_t localBytes = size_t{256} << 10;
inline constexpr size_t argumentBytes = 4096;
// The private memory that one thread may need at once: a work-item's, or with barriers a group's.
inline constexpr size_t privateBytes = size_t{256} << 20;
inline constexpr uint32_t pipePacketBytes = 1 << 20;
// What the descendants of one launch may have waiting, and the events that they may hold.
inline constexpr uint32_t deviceQueueBytes = 1 << 30;
inline constexpr uint32_t deviceEvents = 1 << 22;
inline constexpr int64_t cacheLine = 64;
// That of long16, the largest type.
inline constexpr size_t alignment = 128;

}  // namespace weft::limits
