// Turns plain values into bytes and back, for program binaries and the disk cache. A number takes
// 64 bits, little-endian; a string, a vector or an optional is a count and then the items; an array
// or a struct is its members. A struct is taken apart by the language, so no field can be left out.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "support/error.h"

namespace weft {
namespace fields {

struct Any {
  template <class T>
  operator T() const;
};

template <class Struct, class... Known>
constexpr size_t count() {
  if constexpr (requires { Struct{Known{}..., Any{}}; })
    return count<Struct, Known..., Any>();
  else
    return sizeof...(Known);
}

// Calls `visitor` with all the fields of `value`.
template <class Struct, class Visitor>
void visit(Struct& value, Visitor visitor) {
  constexpr size_t fieldCount = count<Struct>();
  static_assert(fieldCount >= 1 && fieldCount <= 21, "add a case below");
#define WEFT_CASE(number, ...)          \
  if constexpr (fieldCount == number) { \
    auto& [__VA_ARGS__] = value;        \
    visitor(__VA_ARGS__);               \
  }
  WEFT_CASE(1, a)
  WEFT_CASE(2, a, b)
  WEFT_CASE(3, a, b, c)
  WEFT_CASE(4, a, b, c, d)
  WEFT_CASE(5, a, b, c, d, e)
  WEFT_CASE(6, a, b, c, d, e, f)
  WEFT_CASE(7, a, b, c, d, e, f, g)
  WEFT_CASE(8, a, b, c, d, e, f, g, h)
  WEFT_CASE(9, a, b, c, d, e, f, g, h, i)
  WEFT_CASE(10, a, b, c, d, e, f, g, h, i, j)
  WEFT_CASE(11, a, b, c, d, e, f, g, h, i, j, k)
  WEFT_CASE(12, a, b, c, d, e, f, g, h, i, j, k, l)
  WEFT_CASE(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  WEFT_CASE(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  WEFT_CASE(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  WEFT_CASE(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  WEFT_CASE(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  WEFT_CASE(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  WEFT_CASE(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  WEFT_CASE(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  WEFT_CASE(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
#undef WEFT_CASE
}

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class T>
concept Struct = std::is_class_v<T> && std::is_aggregate_v<T>;

}  // namespace fields

class Writer {
 public:
  template <class... Values>
  explicit Writer(const Values&... values) {
    (put(values), ...);
  }

  std::string bytes;

 private:
  void put(fields::Number auto value) {
    const auto number = static_cast<uint64_t>(value);
    bytes.append(reinterpret_cast<const char*>(&number), sizeof(number));
  }
  void put(std::floating_point auto value) { put(std::bit_cast<uint64_t>(double{value})); }
  void put(std::string_view text) {
    put(text.size());
    bytes += text;
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <class T>
  void put(const std::optional<T>& item) {
    put(item.has_value());
    if (item) put(*item);
  }
  template <class T, size_t Count>
  void put(const std::array<T, Count>& items) {
    for (const T& item : items) put(item);
  }
  void put(const fields::Struct auto& value) {
    fields::visit(value, [this](const auto&... field) { (this->put(field), ...); });
  }
};

template <class... Values>
std::string serialize(const Values&... values) {
  return Writer(values...).bytes;
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  // Fails with CL_INVALID_BINARY if the bytes run out.
  template <class T>
  T read() {
    T value{};
    get(value);
    return value;
  }

  std::string_view rest() const { return rest_; }

 private:
  std::string_view take(size_t count) {
    require(count <= rest_.size(), CL_INVALID_BINARY, "the binary is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <fields::Number T>
  void get(T& value) {
    uint64_t number = 0;
    std::memcpy(&number, take(sizeof(number)).data(), sizeof(number));
    value = static_cast<T>(number);
  }
  template <std::floating_point T>
  void get(T& value) {
    value = std::bit_cast<double>(read<uint64_t>());
  }
  void get(std::string& text) { text = take(read<size_t>()); }
  template <class T>
  void get(std::vector<T>& items) {
    for (auto count = read<size_t>(); count > 0; --count) items.push_back(read<T>());
  }
  template <class T>
  void get(std::optional<T>& item) {
    if (read<bool>()) item = read<T>();
  }
  template <class T, size_t Count>
  void get(std::array<T, Count>& items) {
    for (T& item : items) get(item);
  }
  void get(fields::Struct auto& value) {
    fields::visit(value, [this](auto&... field) { (this->get(field), ...); });
  }

  std::string_view rest_;
};

// Gives nothing unless the bytes are exactly one value.
template <class Value>
std::optional<Value> deserialize(std::string_view bytes) try {
  Reader reader(bytes);
  auto value = reader.read<Value>();
  return reader.rest().empty() ? std::optional(std::move(value)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace weft
