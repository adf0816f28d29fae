// Copies between global and local memory. The first work-item of the group does each one at once,
// so events carry nothing, copies are always in order, and waiting is a barrier.

// Pitches are the distances in bytes from one line to the next.
HELPER void copyLines(void* to, size_t toPitch, const void* from, size_t fromPitch,
                      size_t lineBytes, size_t lines) {
  if (get_local_linear_id() != 0) return;
#pragma nounroll
  for (size_t i = 0; i < lines; ++i)
    __builtin_memcpy((char*)to + i * toPitch, (const char*)from + i * fromPitch, lineBytes);
}

// A vector of three is copied with its padding. The processor's own prefetcher stands in for
// prefetch, since a kernel's accesses from one work-item to the next are what it detects best.
#define COPIES(T, N)                                                                               \
  BUILTIN event_t async_work_group_copy(T##N* to, const T##N* from, size_t count, event_t event) { \
    copyLines(to, 0, from, 0, count * sizeof(T##N), 1);                                            \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_strided_copy(local T##N* to, const global T##N* from,           \
                                                size_t count, size_t stride, event_t event) {      \
    copyLines(to, sizeof(T##N), from, stride * sizeof(T##N), sizeof(T##N), count);                 \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_strided_copy(global T##N* to, const local T##N* from,           \
                                                size_t count, size_t stride, event_t event) {      \
    copyLines(to, stride * sizeof(T##N), from, sizeof(T##N), sizeof(T##N), count);                 \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN void prefetch(const global T##N* p, size_t count) {}
FOR_SCALARS(FOR_WIDTHS_OF, COPIES)

// Offsets, lengths and areas count elements of `size` bytes.
BUILTIN event_t async_work_group_copy_2D2D(void* to, size_t toOffset, const void* from,
                                           size_t fromOffset, size_t size, size_t width,
                                           size_t lines, size_t fromLength, size_t toLength,
                                           event_t event) {
  copyLines((char*)to + toOffset * size, toLength * size, (const char*)from + fromOffset * size,
            fromLength * size, width * size, lines);
  return event;
}

BUILTIN event_t async_work_group_copy_3D3D(void* to, size_t toOffset, const void* from,
                                           size_t fromOffset, size_t size, size_t width,
                                           size_t lines, size_t planes, size_t fromLength,
                                           size_t fromArea, size_t toLength, size_t toArea,
                                           event_t event) {
  for (size_t i = 0; i < planes; ++i)
    async_work_group_copy_2D2D(to, toOffset + i * toArea, from, fromOffset + i * fromArea, size,
                               width, lines, fromLength, toLength, event);
  return event;
}

BUILTIN void async_work_group_copy_fence(cl_mem_fence_flags flags) {}

BUILTIN void wait_group_events(int count, event_t* events) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}
