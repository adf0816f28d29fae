#include "compiler/spirv/module.h"

#include <algorithm>
#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "compiler/spirv/offered.h"
#include "os/large_stack.h"
#include "support/error.h"

namespace weft::spirv {
namespace {

constexpr size_t headerWords = 5;
constexpr size_t mostBytes = size_t{256} << 20;
// Weft makes the checks that are particular to OpenCL itself, by what it offers.
constexpr spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;

void checkHeader(std::string_view bytes) {
  require(isModule(bytes), CL_INVALID_VALUE, "il does not start with a header of SPIR-V");
  require(bytes.size() % sizeof(uint32_t) == 0, CL_INVALID_VALUE,
          "il has {} bytes, which is no whole number of words", bytes.size());
  require(bytes.size() <= mostBytes, CL_INVALID_VALUE, "il has more than {} bytes", mostBytes);
  const unsigned major = static_cast<unsigned char>(bytes[6]);
  const unsigned minor = static_cast<unsigned char>(bytes[5]);
  require(major == 1 && minor <= newestMinorVersion, CL_INVALID_VALUE,
          "il is SPIR-V {}.{}, and the device takes 1.0 to 1.{}", major, minor, newestMinorVersion);
}

// Keeps the first error, on one line.
spvtools::MessageConsumer keepIn(std::string& problem) {
  return [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
    if (level > SPV_MSG_ERROR || !problem.empty()) return;
    problem = message;
    problem.erase(problem.find_last_not_of('\n') + 1);
    std::ranges::replace(problem, '\n', ' ');
  };
}

spv_result_t addInstruction(void* list, const spv_parsed_instruction_t* parsed) {
  const size_t skipped = 1 + (parsed->type_id != 0) + (parsed->result_id != 0);
  static_cast<std::vector<Instruction>*>(list)->push_back(
      {static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id,
       Words(parsed->words, parsed->num_words).subspan(skipped)});
  return SPV_SUCCESS;
}

// The grammar of SPIRV-Tools lacks the decoration ArgumentAttributeINTEL. It only repeats at a
// call what the callee's parameters say, so it becomes a row of OpNop.
void blankArgumentAttributes(std::span<uint32_t> words) {
  constexpr uint32_t argumentAttribute = 6409;
  constexpr uint32_t nop = 1 << spv::WordCountShift | static_cast<uint32_t>(spv::Op::OpNop);
  while (!words.empty()) {
    const size_t count = words[0] >> spv::WordCountShift;
    if (count == 0 || count > words.size()) return;
    if (static_cast<spv::Op>(words[0] & spv::OpCodeMask) == spv::Op::OpDecorate && count > 2 &&
        words[2] == argumentAttribute)
      std::ranges::fill(words.first(count), nop);
    words = words.subspan(count);
  }
}

}  // namespace

Words Instruction::from(size_t index, size_t leastCount) const {
  if (index + leastCount > operands.size())
    fail(CL_INVALID_VALUE, "{} has too few operands", name());
  return operands.subspan(index);
}

std::string_view Instruction::textIn(Words words) {
  const auto* start = reinterpret_cast<const char*>(words.data());
  return {start, strnlen(start, words.size_bytes())};
}

std::string Instruction::name() const {
  return std::string("Op") + spvOpcodeString(static_cast<uint32_t>(op));
}

bool isModule(std::string_view bytes) {
  return bytes.size() >= headerWords * sizeof(uint32_t) && bytes[4] == 0 &&
         std::memcmp(bytes.data(), &spv::MagicNumber, sizeof(uint32_t)) == 0;
}

Module::Module(std::string_view bytes) {
  checkHeader(bytes);
  words_.resize(bytes.size() / sizeof(uint32_t));
  std::memcpy(words_.data(), bytes.data(), bytes.size());
  blankArgumentAttributes(std::span(words_).subspan(headerWords));
  std::string problem;
  spvtools::Context context(environment);
  context.SetMessageConsumer(keepIn(problem));
  const spv_result_t status = spvBinaryParse(context.CContext(), &instructions_, words_.data(),
                                             words_.size(), nullptr, addInstruction, nullptr);
  require(status == SPV_SUCCESS, CL_INVALID_VALUE, "il is not SPIR-V, from instruction {} on: {}",
          instructions_.size() + 1, problem);
  // The application can ask for the module as it gave it.
  std::memcpy(words_.data(), bytes.data(), bytes.size());
}

std::string Module::firstViolation() const {
  std::string problem;
  spvtools::SpirvTools tools(environment);
  tools.SetMessageConsumer(keepIn(problem));
  onLargeStack([&] { tools.Validate(words_); });
  return problem;
}

// SPIRV-Tools gives names only by disassembling.
std::string Module::nameOf(spv::Capability capability) const {
  std::vector<uint32_t> words(words_.begin(), words_.begin() + headerWords);
  words.push_back(2 << spv::WordCountShift | static_cast<uint32_t>(spv::Op::OpCapability));
  words.push_back(static_cast<uint32_t>(capability));
  std::string text;
  spvtools::SpirvTools(environment).Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  const size_t start = text.find(' ') + 1;
  return text.substr(start, text.find('\n') - start);
}

}  // namespace weft::spirv
