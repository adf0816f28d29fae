#include "random/memory.h"

#include <algorithm>
#include <cmath>

namespace weft::random {
namespace {

// No kernel can see how a record is laid out, so each member gets a word.
int64_t strideOf(Type type) {
  if (type.isPointer()) return sizeof(Word);
  return type.isRecord() ? recordMembers.size() * sizeof(Word) : type.bytes();
}

Type storedAs(Type type) { return type.isPointer() ? sizeType : type; }

// An access that is being made, beside those that were made before.
class Ordering {
 public:
  Ordering(const Accessor& accessor, Space space)
      : now_(accessor.accessTo(space)), acquired_(accessor.acquired), space_(space) {}

  bool racesWith(const Access& earlier) const {
    return earlier.party != now_.party && !follows(earlier);
  }

  void addTo(Access& earlier) const {
    if (follows(earlier)) {
      earlier = now_;
      return;
    }
    if (earlier.party != now_.party) earlier.party = Access::several;
    if (earlier.group != now_.group) earlier.group = Access::several;
    earlier.barriers = now_.barriers;
  }

 private:
  static bool precedes(const Access& a, const Access& b) {
    return (a.party >= 0 && a.party == b.party && a.releases <= b.releases) ||
           (a.group == b.group && a.barriers < b.barriers);
  }

  bool follows(const Access& earlier) const {
    return earlier.party == Access::nobody || precedes(earlier, now_) ||
           std::ranges::any_of(acquired_, [&](const Release& release) {
             return release.space == space_ && precedes(earlier, release.access);
           });
  }

  Access now_;
  std::span<const Release> acquired_;
  Space space_;
};

}  // namespace

Pointer Pointer::plus(int64_t count, Type element) const {
  constexpr int64_t farthest = 1 << 22;
  if (count < -farthest || count > farthest) throw Undefined("out of bounds");
  return {variable, offset + count * strideOf(element)};
}

Pointer Pointer::component(Type whole, size_t index) const {
  if (index >= whole.components()) throw Undefined("no such component");
  return plus(index, whole.isRecord() ? sizeType : whole.component(0));
}

Value Memory::load(Pointer pointer, Type type, const Accessor& accessor) {
  type = storedAs(type);
  const Ordering ordering(accessor, kernel_.variables[pointer.variable].space);
  Value value{};
  for (unsigned i = 0; i < type.components(); ++i) {
    const auto [bytes, traces] = spanAt(pointer.component(type, i), type.component(i));
    for (Trace& trace : traces) {
      if (ordering.racesWith(trace.written)) throw Undefined("a read races with a write");
      ordering.addTo(trace.read);
    }
    value[i] = wordIn(bytes, type.component(i));
  }
  return value;
}

// Real kernels often let many work-items store the same value, so that is let pass.
void Memory::store(Pointer pointer, Type type, const Value& value, const Accessor& accessor) {
  type = storedAs(type);
  const Ordering ordering(accessor, kernel_.variables[pointer.variable].space);
  for (unsigned i = 0; i < type.components(); ++i) {
    const Type scalar = type.component(i);
    const auto [bytes, traces] = spanAt(pointer.component(type, i), scalar);
    const uint64_t bits = encode(scalar, value[i]);
    const bool isNan = scalar.isFloat() && std::isnan(realOf(value[i]));
    for (size_t k = 0; k < bytes.size(); ++k) {
      const Byte byte = {static_cast<uint8_t>(bits >> 8 * k), true,
                         static_cast<uint8_t>(isNan ? bytes.size() : 0)};
      if (!traces.empty()) {
        if (ordering.racesWith(traces[k].read) ||
            (ordering.racesWith(traces[k].written) && bytes[k].bits != byte.bits)) {
          throw Undefined("a write races with another access");
        }
        ordering.addTo(traces[k].written);
      }
      bytes[k] = byte;
    }
  }
}

void Memory::forget(VariableId id) {
  objectOf(id).bytes.clear();
  objectOf(id).traces.clear();
}

std::vector<Value> Memory::contentsOf(VariableId id) {
  const Variable& buffer = kernel_.variables[id];
  const Type type = buffer.type;
  // A buffer that ends at a page is aligned only as far as its size is.
  const size_t unit = std::max<size_t>(buffer.alignment, type.bytes());
  const size_t units = std::max<size_t>((objectOf(id).bytes.size() + unit - 1) / unit, 1);
  std::vector<Value> values(buffer.image ? buffer.length : units * unit / type.bytes());
  for (size_t index = 0; index < values.size(); ++index) {
    for (unsigned i = 0; i < type.width; ++i) {
      const Pointer place = Pointer{id}.plus(index, type).component(type, i);
      values[index][i] = wordIn(spanAt(place, type.component(i)).bytes, type.component(i));
    }
  }
  return values;
}

Memory::Span Memory::spanAt(Pointer pointer, Type scalar) {
  const Variable& variable = kernel_.variables[pointer.variable];
  const int64_t size = scalar.bytes();
  const int64_t limit = std::max<int64_t>(variable.length, 1) * strideOf(variable.type);
  if (pointer.offset < 0 || pointer.offset + size > limit) throw Undefined("out of bounds");
  if (variable.sameAs) {
    return spanAt(Pointer{*variable.sameAs, pointer.offset}.plus(variable.shift, variable.type),
                  scalar);
  }
  grow(pointer.variable, pointer.offset + size);
  auto& [bytes, traces] = objects_[pointer.variable];
  return {std::span(bytes).subspan(pointer.offset, size),
          traces.empty() ? std::span<Trace>() : std::span(traces).subspan(pointer.offset, size)};
}

Memory::Object& Memory::objectOf(VariableId id) {
  if (objects_.empty()) objects_.resize(kernel_.variables.size());
  return objects_[id];
}

void Memory::grow(VariableId id, size_t size) {
  auto& [bytes, traces] = objectOf(id);
  if (size <= bytes.size()) return;
  const Variable& variable = kernel_.variables[id];
  const Type type = variable.type;
  const size_t stride = strideOf(type);
  const size_t first = bytes.size() / stride;
  const size_t end = (size + stride - 1) / stride;
  bytes.resize(end * stride);
  if (variable.space != Space::privateMemory) traces.resize(bytes.size());
  for (size_t index = first; index < std::min(end, variable.contents.size()); ++index) {
    Byte* next = &bytes[index * stride];
    for (unsigned i = 0; i < type.width; ++i) {
      const uint64_t bits = encode(type, variable.contents[index][i]);
      for (unsigned shift = 0; shift < type.bits(); shift += 8)
        *next++ = {static_cast<uint8_t>(bits >> shift), true};
    }
  }
}

Word Memory::wordIn(std::span<const Byte> bytes, Type scalar) {
  const bool isWholeNan = scalar.isFloat() && std::ranges::all_of(bytes, [&](const Byte& byte) {
                            return byte.nanBytes == bytes.size();
                          });
  uint64_t bits = 0;
  for (size_t k = 0; k < bytes.size(); ++k) {
    if (!bytes[k].isSet) throw Undefined("a read of what was never written");
    if (bytes[k].nanBytes != 0 && !isWholeNan) throw Undefined("the bits of a NaN");
    bits |= uint64_t{bytes[k].bits} << 8 * k;
  }
  return decode(scalar, bits);
}

}  // namespace weft::random
