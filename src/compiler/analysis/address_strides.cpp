#include "compiler/analysis/address_strides.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

#include "compiler/ir/item_parameters.h"

namespace weft {

using namespace llvm;

namespace {

constexpr Stride irregular = {Stride::Kind::irregular};

int64_t wrappingMulAdd(uint64_t a, uint64_t b, uint64_t c) { return a * b + c; }

// Indices are mostly 32 bits wide, and an unsigned one counts down by adding nearly 2^32.
int64_t lowWordOf(const SCEVConstant& constant) {
  return constant.getAPInt().sextOrTrunc(32).getSExtValue();
}

}  // namespace

void AddressStrides::Form::add(const Form& other, int64_t factor) {
  base += other.base * factor;
  offset = wrappingMulAdd(other.offset, factor, offset);
  for (const auto& [along, more] : other.strides) {
    Stride& stride = strides[along];
    stride.kind = std::max(stride.kind, more.kind);
    stride.bytes = stride.isConstant()
                       ? SignExtend64<32>(wrappingMulAdd(more.bytes, factor, stride.bytes))
                       : 0;
    stride.pitches =
        stride.kind == Stride::Kind::pitch ? std::max(stride.pitches, more.pitches) : 0;
  }
  strides.remove_if([](const auto& entry) { return entry.second.isZero(); });
}

AddressStrides::AddressStrides(Function& function, const LoopInfo& loops,
                               ScalarEvolution& evolution)
    : function_(function), loops_(loops), evolution_(evolution) {
  for (unsigned dimension = 0; dimension < 3; ++dimension) findDependence(dimension);
}

AccessSummary AddressStrides::of(Instruction& access) {
  const Form form = formOf(evolution_.getSCEV(getLoadStorePointerOperand(&access)));
  AccessSummary summary{.base = form.base, .offset = SignExtend64<32>(form.offset)};
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    summary.alongId[dimension] = form.strides.lookup(idOf(dimension));
  const Loop* innermost = loops_.getLoopFor(access.getParent());
  if (innermost) summary.loop = innermost->getHeader();
  for (const Loop* loop = innermost; loop; loop = loop->getParentLoop())
    summary.alongLoop.push_back(form.strides.lookup(loop->getHeader()));
  return summary;
}

bool AddressStrides::isLinear(Value& value) {
  if (!evolution_.isSCEVable(value.getType())) return false;
  const Form form = formOf(evolution_.getSCEV(&value));
  return !is_contained(make_second_range(form.strides), irregular);
}

const Value* AddressStrides::idOf(unsigned dimension) const {
  return itemParameter(function_, globalIdParameter + dimension);
}

void AddressStrides::findDependence(unsigned dimension) {
  SmallVector<const Value*> pending = {idOf(dimension),
                                       itemParameter(function_, localIdParameter + dimension)};
  if (dimension == 0) pending.push_back(itemParameter(function_, linearIdParameter));
  while (!pending.empty()) {
    const Value* value = pending.pop_back_val();
    unsigned& bits = dimensions_[value];
    if (std::exchange(bits, bits | 1U << dimension) >> dimension == 0)
      append_range(pending, value->users());
  }
}

AddressStrides::Form AddressStrides::formOf(const SCEV* expression) {
  if (const auto known = forms_.find(expression); known != forms_.end()) return known->second;
  const Form form = takeApart(expression);
  return forms_[expression] = form;
}

AddressStrides::Form AddressStrides::takeApart(const SCEV* expression) {
  if (const auto* constant = dyn_cast<SCEVConstant>(expression))
    return {.offset = lowWordOf(*constant)};
  if (const auto* cast = dyn_cast<SCEVCastExpr>(expression)) return formOf(cast->getOperand());
  if (const auto* recurrence = dyn_cast<SCEVAddRecExpr>(expression))
    return ofRecurrence(*recurrence);
  if (isa<SCEVMulExpr>(expression)) return ofProduct(*expression);

  Form form;
  if (const auto* unknown = dyn_cast<SCEVUnknown>(expression)) {
    form.strides = ofOpaque(*unknown->getValue());
  } else if (const auto* quotient = dyn_cast<SCEVUDivExpr>(expression)) {
    // A small step seldom changes a quotient.
    const auto* divisor = dyn_cast<SCEVConstant>(quotient->getRHS());
    form.strides = formOf(quotient->getLHS()).strides;
    for (Stride& stride : make_second_range(form.strides))
      stride.bytes = divisor && lowWordOf(*divisor) > 0 ? stride.bytes / lowWordOf(*divisor) : 0;
    form.strides.remove_if([](const auto& entry) { return entry.second.isZero(); });
  } else {
    // A sum; or a minimum or maximum, which mostly leaves its moving operand as it is.
    for (const SCEV* operand : expression->operands()) form.add(formOf(operand));
    if (isa<SCEVAddExpr>(expression)) return form;
  }
  return {form.strides, hash_value(expression)};
}

AddressStrides::Form AddressStrides::ofRecurrence(const SCEVAddRecExpr& recurrence) {
  const SCEV* step = recurrence.getStepRecurrence(evolution_);
  const Value* header = recurrence.getLoop()->getHeader();
  const Form each = formOf(step);
  Form trips{each.strides, (each.base + each.offset) * hash_value(header)};
  for (Stride& stride : make_second_range(trips.strides)) stride = irregular;
  if (isa<SCEVConstant>(step)) {
    trips.strides[header].bytes = each.offset;
  } else {
    trips.strides[header] = recurrence.isAffine() ? Stride{Stride::Kind::pitch, 0, 1} : irregular;
  }
  trips.add(formOf(recurrence.getStart()));
  return trips;
}

AddressStrides::Form AddressStrides::ofProduct(const SCEV& product) {
  ArrayRef<const SCEV*> factors = product.operands();
  const auto* constant = dyn_cast<SCEVConstant>(factors.front());
  if (constant) factors = factors.drop_front();
  Form rest;
  for (const SCEV* factor : factors) rest.add(formOf(factor));
  if (factors.size() > 1) {
    rest = {rest.strides, hash_combine_range(factors.begin(), factors.end())};
    for (Stride& stride : make_second_range(rest.strides))
      if (stride != irregular)
        stride = {Stride::Kind::pitch, 0,
                  stride.pitches + static_cast<unsigned>(factors.size()) - 1};
  }
  Form form;
  form.add(rest, constant ? lowWordOf(*constant) : 1);
  return form;
}

AddressStrides::Strides AddressStrides::ofOpaque(Value& value) {
  auto* instruction = dyn_cast<Instruction>(&value);
  if (instruction && (instruction->getOpcode() == Instruction::SRem ||
                      isa<FreezeInst, AddrSpaceCastInst>(instruction)))
    return formOf(evolution_.getSCEV(instruction->getOperand(0))).strides;
  if (instruction && instruction->getOpcode() == Instruction::SDiv)
    return formOf(evolution_.getUDivExpr(evolution_.getSCEV(instruction->getOperand(0)),
                                         evolution_.getSCEV(instruction->getOperand(1))))
        .strides;
  // An int that is compared with a size_t is carried from trip to trip in both types.
  if (const auto* phi = dyn_cast<PHINode>(&value); phi && loops_.isLoopHeader(phi->getParent()))
    for (Value* next : phi->incoming_values()) {
      if (!isa<SExtInst, ZExtInst>(next)) continue;
      const auto* counter =
          dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(cast<CastInst>(next)->getOperand(0)));
      if (counter && counter->getLoop()->getHeader() == phi->getParent())
        return formOf(counter).strides;
    }

  Strides strides;
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    if ((dimensions_.lookup(&value) >> dimension & 1) != 0)
      strides[idOf(dimension)] = instruction ? irregular : Stride{.bytes = 1};
  if (instruction)
    for (const Loop* loop = loops_.getLoopFor(instruction->getParent()); loop;
         loop = loop->getParentLoop())
      strides[loop->getHeader()] = irregular;
  return strides;
}

}  // namespace weft
