// What the generator knows at one place in a kernel: which variables it may use and how, where it
// may jump, and whether all work-items of the group are together.
#pragma once

#include <functional>
#include <random>

#include "random/tree.h"

namespace weft::random {

// The standard distributions differ between libraries, and a seed must mean the same everywhere.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  uint64_t bits() { return engine_(); }
  int64_t below(int64_t limit) { return bits() % limit; }
  int64_t between(int64_t low, int64_t high) { return low + below(high - low + 1); }
  bool chance(int percent) { return below(100) < percent; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  // Each choice comes with its weight.
  template <typename T>
  T weighted(std::initializer_list<std::pair<int, T>> choices) {
    int total = 0;
    for (const auto& choice : choices) total += choice.first;
    const auto* chosen = choices.begin();
    for (int64_t roll = below(total); roll >= chosen->first; ++chosen) roll -= chosen->first;
    return chosen->second;
  }

  Type indexType() { return weighted<Type>({{3, intType}, {2, uintType}, {2, sizeType}}); }
  // Small numbers and the edges of the type's range come up often.
  Word word(Type type);
  Value value(Type type);

 private:
  std::mt19937_64 engine_;
};

// A variable, with the rules that keep its uses defined and free of races.
struct Symbol {
  enum class Role {
    value,    // read and assigned
    index,    // read; known to be below `bound`
    table,    // `bound` elements, read
    scratch,  // `bound` elements that are the work-item's own, read and written
    output,   // a buffer in which the work-item owns the `bound` elements first + k * step
    shared,   // `bound` elements of local memory, read anywhere and written between two barriers
    tally,    // `bound` elements, touched only by the atomic `op`
  };

  Role role = Role::value;
  VariableId variable = 0;
  int64_t bound = 1;
  bool uniform = false;
  unsigned level = 0;  // That of the scope that declared it.
  Op op = Op::add;
  Expression first, step;
};

// The work-items that do the work, numbered from zero.
struct Items {
  Expression id;
  int64_t count = 1;
  std::vector<Symbol> coordinates;  // The one that changes most slowly is first.
  std::optional<Expression> boundsCheck;
};

struct Scope;

// What a kernel is made to try, if it tries one of the functions of edges.h.
struct Edge {
  enum class Groups { any, large, many, wide, countless };

  std::string_view topic;
  void (*add)(Scope&, Block&) = nullptr;
  int barrierChance = 40;
  Groups groups = Groups::any;
  bool spins = false;  // It opens the kernel, and occurs nowhere else.
  bool needsDistinctBuffers = false;
};

struct Helper {
  size_t function;
  std::vector<Symbol> parameters;
  bool waits;
};

// The kernel so far, and what was chosen for all of it.
struct Draft {
  Dice dice;
  Edge edge;
  Kernel kernel;
  Items items;
  std::vector<Type> palette;  // Few types, so that values and pointers often fit each other.
  std::vector<Helper> helpers;
  bool seesGroup = false;
  bool usesCollectives = false;
  bool locksTally = false;
  bool returnsBeforeBarriers = false;  // Undefined in OpenCL C, but GPUs and Weft allow it.
  int statementsLeft = 0;
  size_t labels = 0;
};

// A break, continue, goto or return that may be used.
struct Exit {
  Block statements;  // The last is the jump.
  // If set, the work-items that are together at this level must all take the exit, or none.
  std::optional<unsigned> level;
};

// A nested block works on a copy.
struct Scope {
  // Barriers are allowed.
  bool canWait() const { return waits && level == 0; }
  Scope nested(bool diverges) const;

  Symbol& declare(Symbol::Role role, Type type, bool uniform, int64_t bound = 1);
  // An array of `length` elements. The caller makes it a parameter if it is to be one.
  Symbol& declareArray(Symbol::Role role, Type type, Space space, size_t length);
  // A random one of those that `accept`.
  std::optional<Symbol> find(const std::function<bool(const Symbol&)>& accept) const;
  std::optional<Symbol> find(Symbol::Role role) const;

  const Variable& variableOf(const Symbol& symbol) const;
  Type elementTypeOf(const Symbol& symbol) const { return variableOf(symbol).type.pointee(); }
  Space spaceOf(const Symbol& symbol) const;
  Expression read(const Symbol& symbol) const;
  Expression addressOf(const Symbol& symbol, Expression index) const;
  Expression element(const Symbol& symbol, Expression index) const;
  // A number as a literal, or hidden from the compiler in an argument of the kernel.
  Expression known(Type type, int64_t value) const;
  // The same, hidden wherever that is possible.
  Expression hidden(Type type, int64_t value) const;

  Draft& draft;
  Dice& dice;
  size_t function = 0;
  bool waits = false;
  unsigned level = 0;  // How many constructs around this place may part the work-items.
  unsigned depth = 0;
  std::vector<Symbol> symbols;
  std::vector<Exit> exits;
  Expression checksum;  // The variable through which the function's values reach a result.
};

}  // namespace weft::random
