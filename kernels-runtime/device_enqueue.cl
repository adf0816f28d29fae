// Device-side enqueue. The work is the driver's (support/enqueue_abi.h), and each call tells it
// which running kernel is asking. Calls that take a block come here from compiler/ir/blocks.cpp.

#define HOST(name) __asm__("__weft_host_" name)

// The compiler answers this like a work-item function.
BUILTIN PURE ulong get_kernel_instance(void);
#define INSTANCE get_kernel_instance()

int enqueueKernel(ulong instance, queue_t, const private ndrange_t*, uint waitCount,
                  const clk_event_t* waitList, clk_event_t* event, ulong block, const void* literal,
                  uint localCount, const private size_t* localSizes) HOST("enqueue_kernel");
int enqueueMarker(ulong instance, queue_t, uint waitCount, const clk_event_t* waitList,
                  clk_event_t* event) HOST("enqueue_marker");
uint askAboutBlock(ulong instance, ulong block, uint question, const private ndrange_t*, uint count)
    HOST("ask_about_block");
queue_t defaultQueue(ulong instance) HOST("default_queue");
clk_event_t createEvent(ulong instance) HOST("create_event");
int isEvent(ulong instance, clk_event_t) HOST("is_event");
void addReferences(ulong instance, clk_event_t, int count) HOST("add_event_references");
void setStatus(ulong instance, clk_event_t, int status) HOST("set_event_status");
void captureTimes(ulong instance, clk_event_t, global void* times) HOST("capture_event_times");

// Every child waits for the whole of its parent, which meets any of the flags.
int __weft_enqueue_kernel(queue_t queue, const private ndrange_t* range, uint waitCount,
                          const clk_event_t* waitList, clk_event_t* event, ulong block,
                          const void* literal, uint localCount, const private size_t* localSizes) {
  return enqueueKernel(INSTANCE, queue, range, waitCount, waitList, event, block, literal,
                       localCount, localSizes);
}

uint __weft_ask_about_block(ulong block, uint question, const private ndrange_t* range,
                            uint count) {
  return askAboutBlock(INSTANCE, block, question, range, count);
}

BUILTIN int enqueue_marker(queue_t queue, uint waitCount, const clk_event_t* waitList,
                           clk_event_t* event) {
  return enqueueMarker(INSTANCE, queue, waitCount, waitList, event);
}

BUILTIN queue_t get_default_queue(void) { return defaultQueue(INSTANCE); }

BUILTIN clk_event_t __weft_null_event(void) {
  const ulong zero = 0;
  return *(const private clk_event_t*)&zero;
}

BUILTIN clk_event_t create_user_event(void) { return createEvent(INSTANCE); }
BUILTIN bool is_valid_event(clk_event_t event) { return isEvent(INSTANCE, event); }
BUILTIN void retain_event(clk_event_t event) { addReferences(INSTANCE, event, 1); }
BUILTIN void release_event(clk_event_t event) { addReferences(INSTANCE, event, -1); }

BUILTIN void set_user_event_status(clk_event_t event, int status) {
  setStatus(INSTANCE, event, status);
}

BUILTIN void capture_event_profiling_info(clk_event_t event, clk_profiling_info name,
                                          global void* value) {
  if (name == CLK_PROFILING_COMMAND_EXEC_TIME) captureTimes(INSTANCE, event, value);
}

// A local size of zeros leaves the choice to the driver.
BUILTIN ndrange_t ndrange_1D(size_t offset, size_t size, size_t localSize) {
  return (ndrange_t){1, {offset}, {size}, {localSize}};
}
BUILTIN ndrange_t ndrange_1D(size_t size, size_t localSize) {
  return ndrange_1D(0, size, localSize);
}
BUILTIN ndrange_t ndrange_1D(size_t size) { return ndrange_1D(0, size, 0); }

#define ELEMENTS_2(array) {array[0], array[1]}
#define ELEMENTS_3(array) {array[0], array[1], array[2]}
#define RANGES(N)                                                                             \
  BUILTIN ndrange_t ndrange_##N##D(const size_t offset[N], const size_t size[N],              \
                                   const size_t localSize[N]) {                               \
    return (ndrange_t){N, ELEMENTS_##N(offset), ELEMENTS_##N(size), ELEMENTS_##N(localSize)}; \
  }                                                                                           \
  BUILTIN ndrange_t ndrange_##N##D(const size_t size[N], const size_t localSize[N]) {         \
    return (ndrange_t){N, {0}, ELEMENTS_##N(size), ELEMENTS_##N(localSize)};                  \
  }                                                                                           \
  BUILTIN ndrange_t ndrange_##N##D(const size_t size[N]) {                                    \
    return (ndrange_t){N, {0}, ELEMENTS_##N(size), {0}};                                      \
  }
RANGES(2)
RANGES(3)
