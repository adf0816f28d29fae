// Generates expressions. One that is asked to be `uniform` is the same for the whole work-group.
#pragma once

#include "random/scope.h"

namespace weft::random {

Expression expression(const Scope& scope, Type type, bool uniform, int depth = 2);

// One operator or built-in function, which calls `operand` for each operand that it needs.
Expression operation(const Scope& scope, Type type, const std::function<Expression()>& operand);

Expression condition(const Scope& scope, bool uniform, int depth = 1);

// Combines two values of the same type.
Expression combined(const Scope& scope, const Expression& a, const Expression& b);

// Makes a value of any type from one of any other.
Expression coerced(const Scope& scope, Expression value, Type type);

// A uint that depends on the bits of the value.
Expression digestOf(const Scope& scope, const Expression& value);

// A pointer that may be used as `wanted` may, if the scope has something to point at.
std::optional<Expression> pointerFor(const Scope& scope, const Symbol& wanted);

}  // namespace weft::random
