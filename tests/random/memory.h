// The interpreter's memory: bytes, and who touched them when, so that data races are found.
#pragma once

#include "random/tree.h"

namespace weft::random {

// As a value, it is one word.
struct Pointer {
  static Pointer from(Word word) { return {word >> 32, static_cast<int32_t>(word)}; }
  Word word() const { return variable << 32 | static_cast<uint32_t>(offset); }
  // That many elements further on.
  Pointer plus(int64_t count, Type element) const;
  // To a component of the vector or the record that is here.
  Pointer component(Type whole, size_t index) const;

  VariableId variable = 0;
  int64_t offset = 0;  // In bytes.
};

// Who touches memory, and when.
struct Access {
  static constexpr int32_t nobody = -1, several = -2;
  // Atomic operations of one kind do not race with each other, so they count as one party.
  static int32_t partyOf(Op atomic) { return several - 1 - static_cast<int>(atomic); }
  bool operator==(const Access&) const = default;

  int32_t party = nobody;  // Unless negative, a work-item's global linear id.
  int32_t group = 0;
  int32_t barriers = 0;  // How many the group has passed that order this memory.
  int32_t releases = 0;  // How many the work-item has made.
};

// It orders only the memory of its flag's address space.
struct Release {
  bool operator==(const Release&) const = default;

  Access access;
  Space space = Space::global;
  size_t subGroup = 0;
};

// A work-item, as far as the order of its accesses goes.
struct Accessor {
  Access accessTo(Space space) const {
    return {party, group, space == Space::local ? barriers : globalBarriers, releases};
  }

  int32_t party = 0;
  int32_t group = 0;
  int32_t barriers = 0;
  int32_t globalBarriers = 0;
  int32_t releases = 0;
  std::vector<Release> acquired;
};

// Whatever is undefined throws: a race, a read of what was never written, a wrong address.
class Memory {
 public:
  explicit Memory(const Kernel& kernel) : kernel_(kernel) {}

  Value load(Pointer pointer, Type type, const Accessor& accessor);
  void store(Pointer pointer, Type type, const Value& value, const Accessor& accessor);
  // Its lifetime begins again.
  void forget(VariableId id);
  void forgetAll() { objects_.clear(); }
  // The elements of a buffer, up to the last that was touched.
  std::vector<Value> contentsOf(VariableId id);

 private:
  struct Byte {
    uint8_t bits = 0;
    bool isSet = false;
    uint8_t nanBytes = 0;  // The size of the NaN that it is part of, whose bits are not certain.
  };
  struct Trace {
    Access read, written;
  };
  // Both grow as they are touched. Private memory has no traces.
  struct Object {
    std::vector<Byte> bytes;
    std::vector<Trace> traces;
  };
  struct Span {
    std::span<Byte> bytes;
    std::span<Trace> traces;
  };

  Span spanAt(Pointer pointer, Type scalar);
  Object& objectOf(VariableId id);
  void grow(VariableId id, size_t size);
  static Word wordIn(std::span<const Byte> bytes, Type scalar);

  const Kernel& kernel_;
  std::vector<Object> objects_;
};

}  // namespace weft::random
