#include "support/kernel_printf.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/standard_streams.h"
#include "support/system.h"

namespace weft {
namespace {

using Kind = PrintfTag::Kind;

constexpr unsigned largestField = 1 << 16;

bool isOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

// %[flags][width][.precision][v<count>][length]<specifier>
struct Conversion {
  std::string_view layout;  // Up to the precision: the part that is the same in C.
  unsigned vectorLength = 0;
  unsigned integerBits = 0;  // Zero if there is no length modifier.
  char specifier = 0;
};

// Takes one conversion from the front of a format.
class ConversionParser {
 public:
  explicit ConversionParser(std::string_view& format) : rest_(format) {}

  std::optional<Conversion> parse() {
    Conversion conversion;
    const std::string_view whole = rest_;
    skip("%");
    rest_.remove_prefix(std::min(rest_.find_first_not_of("-+ #0"), rest_.size()));
    const unsigned width = number();
    const unsigned precision = skip(".") ? number() : 0;
    conversion.layout = whole.substr(0, whole.size() - rest_.size());
    if (skip("v")) conversion.vectorLength = number();
    conversion.integerBits = lengthModifier();
    if (rest_.empty()) return std::nullopt;
    conversion.specifier = rest_.front();
    rest_.remove_prefix(1);
    if (width > largestField || precision > largestField) return std::nullopt;
    return conversion;
  }

 private:
  bool skip(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  unsigned number() {
    unsigned value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    rest_.remove_prefix(end - rest_.data());
    return error == std::errc::result_out_of_range ? ~0U : value;
  }

  unsigned lengthModifier() {
    if (skip("hh")) return 8;
    if (skip("hl")) return 32;
    if (skip("h")) return 16;
    return skip("ll") || skip("l") || skip("z") || skip("t") ? 64 : 0;
  }

  std::string_view& rest_;
};

class Formatter {
 public:
  explicit Formatter(const std::byte* arguments)
      : next_(reinterpret_cast<const uint64_t*>(arguments)) {}

  // Returns whether every conversion was good.
  bool format(std::string_view format) {
    bool isGood = true;
    while (true) {
      const std::string_view plain = format.substr(0, format.find('%'));
      text_ += plain;
      format.remove_prefix(plain.size());
      if (format.empty()) return isGood;

      const std::string_view whole = format;
      const auto conversion = ConversionParser(format).parse();
      if (conversion && convert(*conversion)) continue;
      text_ += whole.substr(0, whole.size() - format.size());
      isGood = false;
    }
  }

  const std::string& text() const { return text_; }

 private:
  static bool fits(const Conversion& conversion, PrintfTag tag) {
    if (tag.elementCount != std::max(conversion.vectorLength, 1U)) return false;
    if (conversion.specifier == 's') return tag.kind == Kind::pointer;
    return isOneOf(conversion.specifier, tag.kind == Kind::floatingPoint ? "aAeEfFgG" : "cdiopuxX");
  }

  bool convert(const Conversion& conversion) {
    if (conversion.specifier == '%') {
      text_ += '%';
      return true;
    }
    const auto tag = std::bit_cast<PrintfTag>(*next_);
    if (tag.kind == Kind::end) return false;
    const std::span elements(next_ + 1, tag.elementCount);
    next_ += 1 + tag.elementCount;
    if (!fits(conversion, tag)) return false;

    const unsigned usualBits = conversion.vectorLength ? tag.elementBits : 32;
    for (const uint64_t& element : elements) {
      if (&element != elements.data()) text_ += ',';
      convertElement(conversion, element,
                     conversion.integerBits ? conversion.integerBits : usualBits);
    }
    return true;
  }

  void convertElement(const Conversion& conversion, uint64_t word, unsigned integerBits) {
    const auto inC = [&](const char* length) {
      return std::string(conversion.layout) + length + conversion.specifier;
    };
    const unsigned unusedBits = 64 - integerBits;
    if (isOneOf(conversion.specifier, "di"))
      print(inC("ll"), static_cast<long long>(word << unusedBits) >> unusedBits);
    else if (isOneOf(conversion.specifier, "ouxX"))
      print(inC("ll"), static_cast<unsigned long long>(word << unusedBits) >> unusedBits);
    else if (conversion.specifier == 'c')
      print(inC(""), static_cast<int>(word));
    else if (isOneOf(conversion.specifier, "ps"))
      print(inC(""), std::bit_cast<const char*>(word));
    else
      print(inC(""), std::bit_cast<double>(word));
  }

  template <class Value>
  void print(const std::string& format, Value value) {
    const auto printTo = [&](char* text, size_t capacity) {
      if constexpr (std::is_floating_point_v<Value>)
        return printPlainly(text, capacity, format.c_str(), value);
      else
        return std::snprintf(text, capacity, format.c_str(), value);
    };
    const size_t start = text_.size();
    const size_t length = std::max(printTo(nullptr, 0), 0);
    text_.resize(start + length);
    printTo(&text_[start], length + 1);
  }

  const uint64_t* next_;
  std::string text_;
};

}  // namespace

int kernelPrintf(const char* format, const std::byte* arguments) noexcept {
  if (!format) return -1;
  try {
    Formatter formatter(arguments);
    const bool isGood = formatter.format(format);
    return writeTo(StandardStream::output, formatter.text()) && isGood ? 0 : -1;
  } catch (const std::bad_alloc&) {
    return -1;
  }
}

void flushKernelPrintf() { flushStandardOutput(); }

}  // namespace weft
