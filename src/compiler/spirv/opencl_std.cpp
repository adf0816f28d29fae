// The extended instructions of OpenCL.std, which are the built-ins of OpenCL C.
#include <spirv/unified1/OpenCL.std.h>

#include "compiler/ir/address_space.h"
#include "compiler/spirv/builtin_call.h"
#include "compiler/spirv/operations.h"
#include "compiler/spirv/types.h"

namespace weft::spirv {

using enum OpenCLLIB::Entrypoints;
using llvm::Value;

namespace {

struct Function {
  OpenCLLIB::Entrypoints instruction;
  const char* name;
  const char* letters;
};

constexpr Function functions[] = {
    {Acos, "acos", "s"},
    {Acosh, "acosh", "s"},
    {Acospi, "acospi", "s"},
    {Asin, "asin", "s"},
    {Asinh, "asinh", "s"},
    {Asinpi, "asinpi", "s"},
    {Atan, "atan", "s"},
    {Atan2, "atan2", "ss"},
    {Atanh, "atanh", "s"},
    {Atanpi, "atanpi", "s"},
    {Atan2pi, "atan2pi", "ss"},
    {Cbrt, "cbrt", "s"},
    {Ceil, "ceil", "s"},
    {Copysign, "copysign", "ss"},
    {Cos, "cos", "s"},
    {Cosh, "cosh", "s"},
    {Cospi, "cospi", "s"},
    {Erfc, "erfc", "s"},
    {Erf, "erf", "s"},
    {Exp, "exp", "s"},
    {Exp2, "exp2", "s"},
    {Exp10, "exp10", "s"},
    {Expm1, "expm1", "s"},
    {Fabs, "fabs", "s"},
    {Fdim, "fdim", "ss"},
    {Floor, "floor", "s"},
    {Fma, "fma", "sss"},
    {Fmax, "fmax", "ss"},
    {Fmin, "fmin", "ss"},
    {Fmod, "fmod", "ss"},
    {Fract, "fract", "ss"},
    {Frexp, "frexp", "ss"},
    {Hypot, "hypot", "ss"},
    {Ilogb, "ilogb", "s"},
    {Ldexp, "ldexp", "ss"},
    {Lgamma, "lgamma", "s"},
    {Lgamma_r, "lgamma_r", "ss"},
    {Log, "log", "s"},
    {Log2, "log2", "s"},
    {Log10, "log10", "s"},
    {Log1p, "log1p", "s"},
    {Logb, "logb", "s"},
    {Mad, "mad", "sss"},
    {Maxmag, "maxmag", "ss"},
    {Minmag, "minmag", "ss"},
    {Modf, "modf", "ss"},
    {Nan, "nan", "u"},
    {Nextafter, "nextafter", "ss"},
    {Pow, "pow", "ss"},
    {Pown, "pown", "ss"},
    {Powr, "powr", "ss"},
    {Remainder, "remainder", "ss"},
    {Remquo, "remquo", "sss"},
    {Rint, "rint", "s"},
    {Rootn, "rootn", "ss"},
    {Round, "round", "s"},
    {Rsqrt, "rsqrt", "s"},
    {Sin, "sin", "s"},
    {Sincos, "sincos", "ss"},
    {Sinh, "sinh", "s"},
    {Sinpi, "sinpi", "s"},
    {Sqrt, "sqrt", "s"},
    {Tan, "tan", "s"},
    {Tanh, "tanh", "s"},
    {Tanpi, "tanpi", "s"},
    {Tgamma, "tgamma", "s"},
    {Trunc, "trunc", "s"},
    {Half_cos, "half_cos", "s"},
    {Half_divide, "half_divide", "ss"},
    {Half_exp, "half_exp", "s"},
    {Half_exp2, "half_exp2", "s"},
    {Half_exp10, "half_exp10", "s"},
    {Half_log, "half_log", "s"},
    {Half_log2, "half_log2", "s"},
    {Half_log10, "half_log10", "s"},
    {Half_powr, "half_powr", "ss"},
    {Half_recip, "half_recip", "s"},
    {Half_rsqrt, "half_rsqrt", "s"},
    {Half_sin, "half_sin", "s"},
    {Half_sqrt, "half_sqrt", "s"},
    {Half_tan, "half_tan", "s"},
    {Native_cos, "native_cos", "s"},
    {Native_divide, "native_divide", "ss"},
    {Native_exp, "native_exp", "s"},
    {Native_exp2, "native_exp2", "s"},
    {Native_exp10, "native_exp10", "s"},
    {Native_log, "native_log", "s"},
    {Native_log2, "native_log2", "s"},
    {Native_log10, "native_log10", "s"},
    {Native_powr, "native_powr", "ss"},
    {Native_recip, "native_recip", "s"},
    {Native_rsqrt, "native_rsqrt", "s"},
    {Native_sin, "native_sin", "s"},
    {Native_sqrt, "native_sqrt", "s"},
    {Native_tan, "native_tan", "s"},
    {SAbs, "abs", "s"},
    {SAbs_diff, "abs_diff", "ss"},
    {SAdd_sat, "add_sat", "ss"},
    {UAdd_sat, "add_sat", "uu"},
    {SHadd, "hadd", "ss"},
    {UHadd, "hadd", "uu"},
    {SRhadd, "rhadd", "ss"},
    {URhadd, "rhadd", "uu"},
    {SClamp, "clamp", "sss"},
    {UClamp, "clamp", "uuu"},
    {Clz, "clz", "s"},
    {Ctz, "ctz", "s"},
    {SMad_hi, "mad_hi", "sss"},
    {UMad_sat, "mad_sat", "uuu"},
    {SMad_sat, "mad_sat", "sss"},
    {SMax, "max", "ss"},
    {UMax, "max", "uu"},
    {SMin, "min", "ss"},
    {UMin, "min", "uu"},
    {SMul_hi, "mul_hi", "ss"},
    {Rotate, "rotate", "ss"},
    {SSub_sat, "sub_sat", "ss"},
    {USub_sat, "sub_sat", "uu"},
    {U_Upsample, "upsample", "uu"},
    {S_Upsample, "upsample", "su"},
    {Popcount, "popcount", "s"},
    {SMad24, "mad24", "sss"},
    {UMad24, "mad24", "uuu"},
    {SMul24, "mul24", "ss"},
    {UMul24, "mul24", "uu"},
    {UAbs, "abs", "u"},
    {UAbs_diff, "abs_diff", "uu"},
    {UMul_hi, "mul_hi", "uu"},
    {UMad_hi, "mad_hi", "uuu"},
    {FClamp, "clamp", "sss"},
    {Degrees, "degrees", "s"},
    {FMax_common, "max", "ss"},
    {FMin_common, "min", "ss"},
    {Mix, "mix", "sss"},
    {Radians, "radians", "s"},
    {Step, "step", "ss"},
    {Smoothstep, "smoothstep", "sss"},
    {Sign, "sign", "s"},
    {Cross, "cross", "ss"},
    {Distance, "distance", "ss"},
    {Length, "length", "s"},
    {Normalize, "normalize", "s"},
    {Fast_distance, "fast_distance", "ss"},
    {Fast_length, "fast_length", "s"},
    {Fast_normalize, "fast_normalize", "s"},
    {Bitselect, "bitselect", "sss"},
    {Select, "select", "sss"},
    {Shuffle, "shuffle", "uu"},
    {Shuffle2, "shuffle2", "uuu"},
    {Prefetch, "prefetch", "cz"},
};

// The width of its data and any rounding mode complete its name.
constexpr Function transfers[] = {
    {Vloadn, "vload", "zc"},
    {Vload_half, "vload_half", "zc"},
    {Vload_halfn, "vload_half", "zc"},
    {Vloada_halfn, "vloada_half", "zc"},
    {Vstoren, "vstore", "uzu"},
    {Vstore_half, "vstore_half", "uzu"},
    {Vstore_half_r, "vstore_half", "uzu"},
    {Vstore_halfn, "vstore_half", "uzu"},
    {Vstore_halfn_r, "vstore_half", "uzu"},
    {Vstorea_halfn, "vstorea_half", "uzu"},
    {Vstorea_halfn_r, "vstorea_half", "uzu"},
};

Value* transfer(const Operation& operation, const Function& kind) {
  const bool isStore = operation.resultType()->isVoidTy();
  const llvm::Type* type = isStore ? operation.value(0)->getType() : operation.resultType();
  std::string name = kind.name;
  if (type->isVectorTy()) name += std::to_string(memberCount(type));
  if (isStore && operation.operands.size() > 3) name += roundingSuffix(operation.at(3));
  return BuiltinCall(operation, name).addOperands(0, kind.letters).finish();
}

Value* print(const Operation& operation) {
  Builder& builder = operation.builder;
  llvm::SmallVector<Value*> arguments = operation.valuesFrom(0);
  for (const Value* argument : arguments)
    if (hasOddWidth(argument->getType())) reject("printf has no format for one of its operands");
  arguments[0] = builder.CreateAddrSpaceCast(operation.pointer(0), builder.getPtrTy(constantSpace));
  return operation.translation.callBuiltin(
      "printf", llvm::FunctionType::get(builder.getInt32Ty(), arguments[0]->getType(), true),
      arguments);
}

}  // namespace

Value* lowerExtendedInstruction(const Operation& whole) {
  if (whole.op != spv::Op::OpExtInst) return nullptr;
  const auto instruction = whole.at<OpenCLLIB::Entrypoints>(1);
  const Operation operation({whole.op, whole.type, whole.result, whole.from(2, 1)},
                            whole.translation);
  if (const Function* row = findRow(functions, &Function::instruction, instruction))
    return BuiltinCall(operation, row->name).addOperands(0, row->letters).finish();
  if (const Function* row = findRow(transfers, &Function::instruction, instruction))
    return transfer(operation, *row);
  return instruction == Printf ? print(operation) : nullptr;
}

}  // namespace weft::spirv
