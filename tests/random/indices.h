// Generates indices in the forms that the vectoriser tells apart, with their ranges.
#pragma once

#include "random/scope.h"

namespace weft::random {

// An integer that lies in [low, high]. If `low` is negative and the type unsigned, it may wrap.
struct Ranged {
  bool isWithin(int64_t length) const { return low >= 0 && high < length; }

  Expression value;
  int64_t low;
  int64_t high;
};

Ranged rangedInteger(const Scope& scope, Type type, bool uniform, int depth);

// Brings an integer into [0, length), if it may be outside.
Expression fitted(const Scope& scope, const Ranged& integer, int64_t length);

Expression indexBelow(const Scope& scope, int64_t length, bool uniform);

// Maps each `id` in [0, count) to a different index. `high` of the result may exceed count - 1.
Ranged permuted(const Scope& scope, const Expression& id, int64_t count);

Expression localLinearId(const Scope& scope, Type type);
Expression groupLinearId(const Scope& scope, Type type);
Expression groupVolume(const Scope& scope, Type type);

int64_t largestGroup(const Scope& scope);
int64_t groupCount(const Scope& scope);

}  // namespace weft::random
