// Pipes. Clang turns each built-in into a call of one of these, and adds the size and the alignment
// of a packet. The driver keeps the ring (support/pipe_ring.h), but packets are copied here, where
// their size is known and checked mode can see it.

// A reservation is a number, which is zero if it is not valid.
HELPER ulong numberOf(reserve_id_t id) { return *(private ulong*)&id; }
HELPER reserve_id_t reservationOf(ulong number) { return *(private reserve_id_t*)&number; }

BUILTIN bool is_valid_reserve_id(reserve_id_t id) { return numberOf(id) != 0; }
BUILTIN reserve_id_t __weft_null_reserve_id(void) { return reservationOf(0); }

// The two ends have different types, so each has its own names for the driver's functions.
#define HOST(name, VERB) __asm__("__weft_host_pipe_" name "." #VERB) __attribute__((overloadable))
#define PACKET_TYPE uint bytes, uint alignment

#define PIPE_END(VERB, PIPE, SUFFIX, TO, FROM)                                                   \
  ulong reserve(PIPE p, uint count, uint bytes) HOST("reserve", VERB);                           \
  global void* findPacket(PIPE p, ulong reservation, uint index) HOST("packet", VERB);           \
  void commit(PIPE p, ulong reservation) HOST("commit", VERB);                                   \
  uint countOf(PIPE p) HOST("count", VERB);                                                      \
  uint capacityOf(PIPE p) HOST("capacity", VERB);                                                \
                                                                                                 \
  int __##VERB##_pipe_4(PIPE p, reserve_id_t id, uint index, void* own, PACKET_TYPE) {           \
    global void* packet = findPacket(p, numberOf(id), index);                                    \
    if (!packet) return -1;                                                                      \
    __builtin_memcpy(TO, FROM, bytes);                                                           \
    return 0;                                                                                    \
  }                                                                                              \
  int __##VERB##_pipe_2(PIPE p, void* own, PACKET_TYPE) {                                        \
    const ulong number = reserve(p, 1, bytes);                                                   \
    const int status = __##VERB##_pipe_4(p, reservationOf(number), 0, own, bytes, 0);            \
    commit(p, number);                                                                           \
    return status;                                                                               \
  }                                                                                              \
  reserve_id_t __reserve_##VERB##_pipe(PIPE p, uint count, PACKET_TYPE) {                        \
    return reservationOf(reserve(p, count, bytes));                                              \
  }                                                                                              \
  void __commit_##VERB##_pipe(PIPE p, reserve_id_t id, PACKET_TYPE) { commit(p, numberOf(id)); } \
  uint __get_pipe_num_packets_##SUFFIX(PIPE p, PACKET_TYPE) { return countOf(p); }               \
  uint __get_pipe_max_packets_##SUFFIX(PIPE p, PACKET_TYPE) { return capacityOf(p); }            \
  GROUP_FORMS(work_group, get_local_linear_id(), VERB, PIPE)                                     \
  GROUP_FORMS(sub_group, get_sub_group_local_id(), VERB, PIPE)

// The group's first work-item acts for all.
#define GROUP_FORMS(GROUP, ID, VERB, PIPE)                                              \
  reserve_id_t __##GROUP##_reserve_##VERB##_pipe(PIPE p, uint count, PACKET_TYPE) {     \
    return reservationOf(GROUP##_broadcast(ID == 0 ? reserve(p, count, bytes) : 0, 0)); \
  }                                                                                     \
  void __##GROUP##_commit_##VERB##_pipe(PIPE p, reserve_id_t id, PACKET_TYPE) {         \
    GROUP##_barrier(CLK_GLOBAL_MEM_FENCE);                                              \
    if (ID == 0) commit(p, numberOf(id));                                               \
  }

PIPE_END(read, read_only pipe int, ro, own, packet)
PIPE_END(write, write_only pipe int, wo, packet, own)
