// Generates statements. Each function appends to a block, and to the scope what it declares.
#pragma once

#include "random/scope.h"

namespace weft::random {

// Up to `count` statements of any kind, and then what makes their variables count in the result.
void addStatements(Scope& scope, Block& block, int count);

// Statements that all work-items reach together, then some in which any may leave, then `end`.
void addFunctionBody(Scope& scope, Block& block, const Block& end);

// Folds a value into the function's checksum.
void addObservation(const Scope& scope, Block& block, const Expression& value);

void addStore(Scope& scope, Block& block);
// An array of the work-item's own, with every element set.
void addOwnArray(Scope& scope, Block& block, Space space);
Symbol addOwnArrayOf(Scope& scope, Block& block, Space space, Type type, int64_t length);

// In access_patterns.cpp.
void addNeighbours(Scope& scope, Block& block);
void addWalk(Scope& scope, Block& block);
void addBorderLoops(Scope& scope, Block& block);
void addCentredLoop(Scope& scope, Block& block);
void addManySums(Scope& scope, Block& block);
void addLongRun(Scope& scope, Block& block);
void addChain(Scope& scope, Block& block);

// In near_lanes.cpp.
void addNearLanes(Scope& scope, Block& block);

// In atomics.cpp.
void addAtomic(Scope& scope, Block& block);
Expression atomicUpdate(const Scope& scope, Op op, Expression address, Expression value);

// In control_flow.cpp.
void addBranch(Scope& scope, Block& block);
void addGuardedExit(Scope& scope, Block& block);
void addSwitch(Scope& scope, Block& block);
void addLoop(Scope& scope, Block& block);
void addStridedLoop(Scope& scope, Block& block);
void addCheckedIndex(Scope& scope, Block& block);
void addForwardGoto(Scope& scope, Block& block);
void addGotoLoop(Scope& scope, Block& block);
void addCall(Scope& scope, Block& block);

// In synchronization.cpp. These need scope.canWait().
void addSharedArray(Scope& scope, Block& block);
Symbol addSharedArrayOf(Scope& scope, Block& block, Type type, int64_t length);
void addExchange(Scope& scope, Block& block);
void addExchangeOf(Scope& scope, Block& block, const Symbol& array);
void addUnevenLoop(Scope& scope, Block& block);
void addBarrierChain(Scope& scope, Block& block);
void addCollective(Scope& scope, Block& block);

// The scope for code that runs while a shared array is being written.
Scope withoutSharedArrays(Scope scope);

// for (; counter < limit; counter += step) body
Statement countingLoop(const Expression& counter, Expression limit, Expression step, Block body);

}  // namespace weft::random
