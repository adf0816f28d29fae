// A generated kernel with its launch and its arguments: what is printed, interpreted and shrunk.
#pragma once

#include <deque>
#include <optional>
#include <set>
#include <vector>

#include "random/image_model.h"
#include "random/values.h"

namespace weft::random {

using VariableId = size_t;
using Size3 = std::array<size_t, 3>;

// Every variable is declared at the top of its function, so statements can be moved at will. One in
// global memory that is no argument is declared at program scope.
struct Variable {
  std::string name;
  Type type;
  size_t length = 0;  // Zero unless it is an array or a buffer.
  Space space = Space::privateMemory;
  std::vector<Value> contents;  // Of a kernel argument, or at program scope.
  bool isRestrict = false;
  std::optional<VariableId> sameAs;  // An earlier argument that is given the same buffer,
  size_t shift = 0;                  // from this element on.
  size_t alignment = 0;              // In bytes, if it is more than the type's.
  std::optional<Image> image;
  std::optional<Sampler> sampler;
  bool isVolatile = false;  // Only a private variable that is no array.
};

// clang-format off
enum class Query {
  globalId, localId, groupId, globalSize, localSize, groupCount, globalOffset,
  globalLinearId, localLinearId, subGroupId, subGroupLocalId, subGroupCount,
};
// clang-format on

struct Expression {
  enum class Kind {
    literal,      // `word` in every component
    query,        // `query`, of the dimension `word`
    variable,     // `variable`
    address,      // &variable[operand]
    element,      // *operand
    vector,       // vloadn or vstoren at the operand
    swizzle,      // `components` of the operand; by name, such as .xy or .odd, if `word` is 1
    subscript,    // vector[index]
    pixel,        // of the image `variable` at the operands, through `sampler`
    compose,      // a vector or a record of its operands, or a splat of one
    operation,    // `op`
    convert,      // as a cast does, also from one pointer to another
    saturate,     // convert_T_sat
    reinterpret,  // as_T
    choose,       // ?:
    both,         // &&
    either,       // ||
    atomic,       // `op` of an address and a value
  };
  // How an atomic update is written. The result is the same.
  enum class Route {
    builtIn,
    rereading,  // a compare-and-swap loop that loads in each pass
    reusing,    // one that goes on from what the last attempt found
    unrolled,   // the same, after a first attempt of its own with what it has loaded
    locked,     // plain accesses under the program's one spin lock
  };

  Kind kind = Kind::literal;
  Type type;
  std::vector<Expression> operands;
  Word word = 0;
  VariableId variable = 0;
  Op op = Op::add;
  Route route = Route::builtIn;
  Query query = Query::globalId;
  std::vector<unsigned> components;
  std::optional<VariableId> sampler;
};

struct Collective {
  // The last three are for sub-groups.
  enum class Fold { reduce, scanInclusive, scanExclusive, broadcast, shuffle, ballot };
  bool wholeGroup = true;
  Fold fold = Fold::reduce;
  Op op = Op::add;
};

// How a wait is written. The result is the same.
struct Wait {
  enum class Poll {
    acquiringLoad,
    relaxedLoad,
    addZero,
    compareAndSwap,
    volatileLoad,
    volatileStruct
  };
  // The way from what was read to the loop's test.
  // clang-format off
  enum class Route {
    direct, privateArray, eitherArray, copiedStruct, branchOnIt, nextPass, innerLoop,
    helperResult, helperPointer, helperLoop,
  };
  // clang-format on
  Poll poll = Poll::acquiringLoad;
  Route route = Route::direct;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind {
    assign,    // {target, value}
    compound,  // {target, value}: a compound assignment with `op`
    discard,   // {value}
    branch,    // {condition}, with two blocks
    dispatch,  // {selector}: a block for each of `cases`, and one for default
    forLoop,   // {condition, counter, its next value}, with one block
    doLoop,    // likewise
    breakOut,
    continueLoop,
    leave,       // {} or {result}
    label,       // `number`
    jump,        // to the label `number`
    call,        // {target, arguments...} of the function `number`
    barrier,     // for local memory, and for global memory if `ordersGlobal`
    collective,  // {target, value, the lane that a broadcast or a shuffle reads}
    signal,      // {flag's address, value}: releases a flag, which was zero and is set only once
    await,       // {target, flag's address, 1}: spins until the flag is set, and acquires it
  };

  Kind kind = Kind::barrier;
  std::vector<Expression> expressions;
  std::vector<Block> blocks;
  size_t number = 0;
  std::vector<int> cases;
  Collective collective;
  Op op = Op::add;
  bool ordersGlobal = false;
  Wait wait;
};

struct Function {
  std::optional<Type> result;
  std::vector<VariableId> parameters;
  Block body;
  // Its calls are printed many times, in a branch that is never taken, so that inlining costs too
  // much.
  bool noInline = false;
};

struct Launch {
  // How many there are along each dimension.
  Size3 groups() const;

  unsigned dimensions = 1;
  Size3 global = {1, 1, 1};
  Size3 offset = {0, 0, 0};
  std::optional<Size3> local;
};

constexpr size_t volumeOf(const Size3& size) { return size[0] * size[1] * size[2]; }

struct Kernel {
  std::string_view topic;  // What it is made to try, if that is one thing above all.
  Launch launch;
  std::deque<Variable> variables;
  std::deque<Function> functions;  // The first is the kernel itself.
  // Its buffers are passed as SVM pointers, so the driver knows neither their sizes nor overlaps.
  bool takesPointers = false;
};

// What a block names, at any depth.
struct Uses {
  explicit Uses(const Block& block);

  std::set<VariableId> variables;
  std::set<size_t> functions;
};

// These build expressions, and check nothing.
Expression literal(Type type, int64_t value);
Expression query(Query query, unsigned dimension = 0);
Expression converted(Expression value, Type type);
Expression swizzle(Expression value, std::vector<unsigned> components);
Expression choose(Expression condition, Expression ifTrue, Expression ifFalse);
Expression both(Expression a, Expression b);
Expression elementAt(Expression address);
// Narrow scalars are promoted and converted back, as C would do unseen.
Expression apply(Op op, std::vector<Expression> operands);
// The second operand is a literal of the first one's type.
Expression apply(Op op, const Expression& a, int64_t b);
// Signed integers are computed as unsigned ones, so that they cannot overflow.
Expression applyWrapping(Op op, Expression a, Expression b);

Statement assign(Expression target, Expression value);
Statement branch(Expression condition, Block ifTrue, Block ifFalse = {});
Statement barrierFor(Space space);

}  // namespace weft::random
