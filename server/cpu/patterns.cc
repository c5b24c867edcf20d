#include "cpu/patterns.h"

#include <algorithm>
#include <utility>

namespace phasor::cpu {
namespace {

using Instruction = Program::Instruction;
using Kind = plan::Term::Kind;

// A last axis of this length makes a block by itself, or of the second length if blocks get cut.
constexpr int64_t kLongAxis = 96;
constexpr int64_t kLongCutAxis = 200;

// Bounds the points in all patterns together, which are worked out for each new plan and kept.
constexpr int64_t kMostPatternPoints = 1 << 16;
constexpr int64_t kMostRowPoints = 4096;

void ChooseBlockAxis(Program& program) {
  const bool cuts = std::ranges::any_of(program.instructions, &Instruction::Divides);
  const int64_t patterns =
      std::ranges::count(program.instructions, Kind::kLinear, &Instruction::kind);
  const int64_t most = std::min(cuts ? kMostRowPoints : 512, kMostPatternPoints / (patterns + 1));
  int& axis = program.block_axis;
  for (axis = static_cast<int>(program.extents.size()) - 1; axis > 0; --axis) {
    const int64_t spanned = program.row_points * program.extents[axis];
    const bool is_long = program.row_points == 1 && spanned >= (cuts ? kLongCutAxis : kLongAxis);
    if (is_long || spanned > most) break;
    program.row_points = spanned;
  }
}

// Whether an instruction is the same in every row: its constant plus its pattern.
bool IsPattern(const Program& program, const Instruction& instruction) {
  const auto outer = instruction.axis_coefficients.begin();
  return instruction.kind == Kind::kLinear && instruction.args.empty() &&
         std::all_of(outer, outer + program.block_axis + 1, [](int64_t c) { return c == 0; });
}

void TabulateLinear(const Program& program, Instruction& linear) {
  linear.pattern = {0};
  for (size_t axis = program.extents.size() - 1; axis > program.block_axis; --axis) {
    const size_t period = linear.pattern.size();
    for (size_t i = 0; i < period * (program.extents[axis] - 1); ++i) {
      linear.pattern.push_back(linear.pattern[i] + linear.axis_coefficients[axis]);
    }
  }
  for (size_t i = linear.args.size(); i-- > 0;) {
    const Instruction& arg = program.instructions[linear.args[i]];
    if (!IsPattern(program, arg)) continue;
    linear.constant.integer += linear.coefficients[i] * arg.constant.integer;
    for (int64_t point = 0; point < program.row_points; ++point) {
      linear.pattern[point] += linear.coefficients[i] * arg.pattern[point];
    }
    linear.args.erase(linear.args.begin() + i);
    linear.coefficients.erase(linear.coefficients.begin() + i);
  }
}

void TabulateDivision(const Instruction& dividend, Instruction& divide) {
  const int64_t divisor = divide.constant.integer;
  Instruction table = dividend;
  table.constant.integer = 0;
  for (int64_t& value : table.pattern) {
    value += dividend.constant.integer;
    value = divide.kind == Kind::kQuotient ? value / divisor : value % divisor;
  }
  divide = std::move(table);
}

}  // namespace

void FindRowPatterns(Program& program) {
  ChooseBlockAxis(program);
  for (Instruction& instruction : program.instructions) {
    if (instruction.kind == Kind::kLinear) {
      TabulateLinear(program, instruction);
    } else if (instruction.Divides()) {
      const Instruction& dividend = program.instructions[instruction.args[0]];
      if (IsPattern(program, dividend)) TabulateDivision(dividend, instruction);
    }
  }
}

void ExtendPattern(const Program& program, Instruction& linear) {
  std::vector<int64_t>& pattern = linear.pattern;
  const int64_t row = program.row_points;
  const int64_t row_step = linear.axis_coefficients[program.block_axis];
  const int64_t step = row == 1 ? row_step : pattern[1] - pattern[0];
  const auto differs = [&](int64_t a, int64_t b) { return b - a != step; };
  if ((program.extents[program.block_axis] == 1 || row_step == row * step) &&
      std::ranges::adjacent_find(pattern, differs) == pattern.end()) {
    linear.constant.integer += pattern[0];
    linear.step = step;
    pattern = std::vector<int64_t>();
    return;
  }
  pattern.reserve(row + program.block_points);
  for (int64_t i = 0; i < program.block_points; ++i) pattern.push_back(pattern[i] + row_step);
}

}  // namespace phasor::cpu
