#include "cuda/formula_printer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"

namespace phasor::cuda {
namespace {

using absl::StrAppend;
using absl::StrAppendFormat;
using absl::StrCat;
using absl::StrFormat;
using plan::DType;
using plan::Term;

// Leaves room for the points that a last block or loop steps past the end.
constexpr int64_t kMostNarrow = std::numeric_limits<int32_t>::max() - (1 << 26);
constexpr int kWidestAccess = 16;  // In bytes.

std::string Name(int id) { return StrCat("t", id); }

// By its bits, which is exact and also serves infinities and NaN.
std::string RealLiteral(double value, DType dtype) {
  if (plan::IsSingle(dtype)) {
    return StrFormat("__uint_as_float(%#xu)", std::bit_cast<uint32_t>(static_cast<float>(value)));
  }
  return StrFormat("__longlong_as_double(%#xul)", std::bit_cast<uint64_t>(value));
}

std::string Literal(const plan::Scalar& scalar, DType dtype) {
  if (!plan::IsInexact(dtype)) {
    return StrFormat("long(%#xul)", static_cast<uint64_t>(scalar.integer));
  }
  std::string real = RealLiteral(scalar.number.real(), dtype);
  if (!plan::IsComplex(dtype)) return real;
  return StrCat("{", real, ", ", RealLiteral(scalar.number.imag(), dtype), "}");
}

// A caller's bool may be any byte, which C++ does not allow of its own.
const char* StoredTypeName(DType dtype) {
  return TypeName(dtype == DType::kBool ? DType::kUint8 : dtype);
}

}  // namespace

const char* TypeName(DType dtype) {
  constexpr std::array kNames = {"bool",           "unsigned char",  "int",
                                 "long",           "float",          "double",
                                 "Complex<float>", "Complex<double>"};
  return kNames[static_cast<int>(dtype)];
}

std::vector<std::string> SplitIndex(const std::string& place, const plan::Shape& shape) {
  std::vector<std::string> indices(shape.size());
  std::string rest = StrCat("Place(", place, ")");
  for (int axis = static_cast<int>(shape.size()) - 1; axis >= 0; --axis) {
    indices[axis] = axis == 0 ? rest : StrFormat("%s %% %d", rest, shape[axis]);
    StrAppend(&rest, " / ", shape[axis]);
  }
  return indices;
}

int UnrollFor(const plan::Formula& formula, const std::vector<int>& results) {
  constexpr int kBytesInFlight = 32;  // For each thread; enough to fill the memory bus.
  constexpr int kMostUnrolledCost = 480;
  int64_t bytes = 0;
  for (const plan::Term& term : formula.terms) {
    if (term.kind == plan::Term::Kind::kLoad &&
        formula.terms[term.args[0]].kind != plan::Term::Kind::kConstant) {
      bytes += plan::SizeOf(term.dtype);
    }
  }
  int64_t stored = 0;
  for (const plan::Store& store : formula.stores) {
    stored += plan::SizeOf(formula.operands[store.operand].dtype);
  }
  // A function's code, and its time to compile, grow with the size of its type.
  const int64_t narrowest = plan::SizeOf(DType::kFloat32);
  int64_t widest = narrowest;
  for (const Term& term : formula.terms) {
    if (plan::IsInexact(term.dtype)) widest = std::max<int64_t>(widest, plan::SizeOf(term.dtype));
  }
  const int64_t cost = CostOf(formula, results) * widest / plan::SizeOf(DType::kComplex64);
  const bool light =
      bytes * 4 < kBytesInFlight || (bytes * 4 == kBytesInFlight && widest == narrowest);
  int unroll = light ? 8 : 4;
  if (bytes > 0 && bytes * 16 <= kBytesInFlight) unroll = stored > 4 * bytes ? 4 : 16;
  while (unroll > 1 && (unroll * cost > kMostUnrolledCost || unroll * bytes > 3 * kBytesInFlight)) {
    unroll /= 2;
  }
  return unroll;
}

FormulaPrinter::FormulaPrinter(const plan::Formula& formula, const plan::Plan& plan,
                               const plan::Shape& domain, int64_t points,
                               std::vector<std::string> indices, std::string parameters)
    : formula_(formula),
      plan_(plan),
      indices_(std::move(indices)),
      parameters_(std::move(parameters)),
      narrow_domain_(points <= kMostNarrow) {
  for (const Term& term : formula.terms) ranges_.push_back(plan::RangeOf(term, domain, ranges_));
}

// Whether a term is held in 32 bits, at a third of the instructions.
bool FormulaPrinter::IsNarrow(int id) const {
  const Term& term = formula_.terms[id];
  if (term.kind != Term::Kind::kLinear) return ranges_[id].magnitude() <= kMostNarrow;
  double bound = std::abs(static_cast<double>(term.constant.integer));  // On every partial sum.
  for (size_t i = 0; i < term.args.size(); ++i) {
    bound += std::abs(static_cast<double>(term.coefficients[i])) *
             static_cast<double>(ranges_[term.args[i]].magnitude());
  }
  return bound <= kMostNarrow;
}

std::string FormulaPrinter::Type(int id) const {
  return IsNarrow(id) ? "int" : TypeName(formula_.terms[id].dtype);
}

std::string FormulaPrinter::Wide(int id) const {
  return IsNarrow(id) ? StrCat("long(", Name(id), ")") : Name(id);
}

std::string FormulaPrinter::Linear(int id) const {
  const Term& term = formula_.terms[id];
  std::string sum;
  for (size_t i = 0; i < term.args.size(); ++i) {
    StrAppendFormat(&sum, "%s(%s) * %d + ", Type(id), Name(term.args[i]), term.coefficients[i]);
  }
  return StrCat(sum, term.constant.integer);
}

std::string FormulaPrinter::Read(const Term& term) const {
  std::string read = StrFormat("p%d[%s]", term.slot, Name(term.args[0]));
  if (whole_lines_) read = StrCat("kernel::LoadWithLine(", read, ")");
  if (term.args.size() == 1) return read;
  return StrFormat("%s ? %s : op::Cast<%s>(0)", Name(term.args[1]), read,
                   StoredTypeName(term.dtype));
}

std::string FormulaPrinter::Call(const Term& term) const {
  const bool plain = plain_products_ && term.op == plan::Op::kMultiply && IsComplex(term.dtype);
  std::string name(plan::InfoOf(plain ? plan::Op::kPlainMultiply : term.op).name);
  if (term.op == plan::Op::kCast) StrAppend(&name, "<", TypeName(term.dtype), ">");
  const auto append = [&](std::string* out, int arg) { out->append(Wide(arg)); };
  return StrCat("op::", name, "(", absl::StrJoin(term.args, ", ", append), ")");
}

std::string FormulaPrinter::Expression(int id) const {
  const Term& term = formula_.terms[id];
  switch (term.kind) {
    case Term::Kind::kConstant:
      return Literal(term.constant, term.dtype);
    case Term::Kind::kIndex:
      return indices_[term.slot];
    case Term::Kind::kLinear:
      return Linear(id);
    case Term::Kind::kQuotient:
    case Term::Kind::kRemainder:
      return StrFormat("(unsigned %s)%s %c %d", Type(term.args[0]), Name(term.args[0]),
                       term.kind == Term::Kind::kQuotient ? '/' : '%', term.constant.integer);
    case Term::Kind::kLoad:
      return !preloaded_.empty() && preloaded_[id] ? StrCat("loaded.", Name(id)) : Read(term);
    case Term::Kind::kApply:
      return Call(term);
    case Term::Kind::kCheck:
      return StrFormat("%1$s ? %2$s : (p%3$d[0] = 1, p%3$d[1] = %2$s, 0)", Name(term.args[1]),
                       Name(term.args[0]), term.slot);
    case Term::Kind::kCarried:
      break;
  }
  return "carried";
}

std::string FormulaPrinter::Statements(const std::vector<int>& results) const {
  const std::vector<bool> needed = TermsNeededBy(formula_.terms, results);
  std::string code;
  for (int id = 0; id < std::ssize(needed); ++id) {
    if (needed[id])
      StrAppendFormat(&code, "    const %s %s = %s;\n", Type(id), Name(id), Expression(id));
  }
  return code;
}

std::string FormulaPrinter::Signature(const std::string& result, const std::string& name,
                                      const char* carried, const char* more) const {
  return StrCat("  __forceinline__ ", result, " ", name, "(", parameters_,
                carried != nullptr ? StrCat(", ", carried, " carried") : "", more,
                preloaded_.empty() ? "" : ", const Loaded& loaded", ") const {\n");
}

void FormulaPrinter::AddLoad() {
  std::vector<bool> preloaded(formula_.terms.size());
  std::vector<bool> needs_data(formula_.terms.size());
  std::vector<int> loads;
  std::string members;
  for (int id = 0; id < std::ssize(formula_.terms); ++id) {
    const Term& term = formula_.terms[id];
    needs_data[id] =
        std::ranges::any_of(term.args, [&](int arg) -> bool { return needs_data[arg]; });
    if (term.kind == Term::Kind::kLoad && !needs_data[id]) {
      preloaded[id] = true;
      loads.push_back(id);
      StrAppendFormat(&members, " %s %s;", Type(id), Name(id));
    }
    if (term.kind == Term::Kind::kLoad || term.kind == Term::Kind::kCheck) needs_data[id] = true;
  }
  const auto append = [](std::string* out, int id) { out->append(Name(id)); };
  StrAppend(&methods_, "  struct Loaded {", members, " };\n", Signature("Loaded", "Load", nullptr),
            Statements(loads), "    return {", absl::StrJoin(loads, ", ", append), "};\n  }\n");
  preloaded_ = std::move(preloaded);
}

void FormulaPrinter::AddValue(const std::string& name, int term, const char* carried) {
  StrAppend(&methods_, Signature(TypeName(formula_.terms[term].dtype), name, carried),
            Statements({term}), "    return ", Name(term), ";\n  }\n");
}

// Whether two stores always fill an aligned pair of elements. The compiler would not join them.
bool FormulaPrinter::AreNeighbours(const plan::Store& first, const plan::Store& second) const {
  const Term& a = formula_.terms[first.offset];
  const Term& b = formula_.terms[second.offset];
  const auto is_even = [](int64_t number) { return number % 2 == 0; };
  return first.operand == second.operand && IsAligned(first.operand) &&
         2 * SizeOf(formula_.operands[first.operand].dtype) <= kWidestAccess &&
         first.guard == plan::kNoTerm && second.guard == plan::kNoTerm &&
         a.kind == Term::Kind::kLinear && b.kind == a.kind && a.args == b.args &&
         a.coefficients == b.coefficients && std::ranges::all_of(a.coefficients, is_even) &&
         is_even(a.constant.integer) && b.constant.integer == a.constant.integer + 1;
}

void FormulaPrinter::AddStore(const char* carried) {
  const char* more = carried != nullptr ? ", const auto& owns" : "";
  StrAppend(&methods_, Signature("void", "Store", carried, more),
            Statements(TermsStored(formula_)));
  const std::vector<plan::Store>& stores = formula_.stores;
  for (size_t i = 0; i < stores.size(); ++i) {
    const plan::Store& store = stores[i];
    const std::string place = StrFormat("p%d[%s]", store.operand, Name(store.offset));
    methods_ += "    ";
    if (store.guard != plan::kNoTerm) StrAppend(&methods_, "if (", Name(store.guard), ") ");
    if (carried != nullptr) StrAppend(&methods_, "if (owns(", place, ")) ");
    if (i + 1 < stores.size() && AreNeighbours(store, stores[i + 1])) {
      StrAppendFormat(&methods_, "(kernel::Neighbours<%s>&)%s = {%s, %s};\n",
                      StoredTypeName(formula_.operands[store.operand].dtype), place,
                      Name(store.value), Name(stores[++i].value));
    } else {
      StrAppend(&methods_, place, " = ", Name(store.value), ";\n");
    }
  }
  methods_ += "  }\n";
}

bool FormulaPrinter::IsAligned(int slot) const {
  const plan::Operand& operand = formula_.operands[slot];
  const int64_t start = operand.start * SizeOf(operand.dtype);
  return (plan_.buffers[operand.buffer].bytes | start) % kWidestAccess == 0;
}

bool FormulaPrinter::IsWritten(int slot) const {
  return slot == std::ssize(formula_.operands) ||
         std::ranges::any_of(formula_.stores,
                             [&](const auto& store) { return store.operand == slot; }) ||
         std::ranges::any_of(formula_.terms, [&](const Term& term) {
           return term.kind == Term::Kind::kCheck && term.slot == slot;
         });
}

// Stating the alignment lets the compiler join a thread's neighbouring loads into wide ones.
std::string FormulaPrinter::TaskPointer(int slot, const std::string& type) const {
  std::string pointer = StrFormat("(const char*)p%1$d + blockIdx.y * stride%1$d", slot);
  const auto loads = std::ranges::count_if(formula_.terms, [&](const Term& term) {
    return term.kind == Term::Kind::kLoad && term.slot == slot;
  });
  if (loads > 1 && IsAligned(slot)) {
    pointer = StrFormat("__builtin_assume_aligned(%s, %d)", pointer, kWidestAccess);
  }
  return StrFormat("(%s)(%s)", type, pointer);
}

std::string FormulaPrinter::Finish(const std::string& header, const std::string& launch_bounds,
                                   const std::string& body, const plan::Operand* output) const {
  std::string members;
  std::string parameters;
  std::string pointers;
  std::string output_line;
  const int count = static_cast<int>(formula_.operands.size());
  for (int slot = 0; slot < count + (output != nullptr ? 1 : 0); ++slot) {
    const DType dtype = slot < count ? formula_.operands[slot].dtype : output->dtype;
    const std::string type = StrCat(IsWritten(slot) ? "" : "const ", StoredTypeName(dtype), "*");
    // Even a step in place reads each element before anything writes it, and never after.
    StrAppendFormat(&parameters, ",\n    %1$s __restrict__ p%2$d, long stride%2$d", type, slot);
    if (slot < count) {
      StrAppendFormat(&members, "  %s p%d;\n", type, slot);
      StrAppend(&pointers, "\n      ", TaskPointer(slot, type), ",");
    } else {
      output_line = StrCat("  auto* output = ", TaskPointer(slot, type), ";\n");
    }
  }
  return StrFormat(R"(#include "cuda/kernels/%1$s"
#include "phasor/elementwise.h"
using namespace phasor;
struct Formula {
  using Index = %2$s;
  using Place = unsigned %2$s;
%3$s%4$s};
extern "C" __global__ void __launch_bounds__(%5$s) Run(const kernel::Arguments arguments%6$s) {
  const Formula formula = {%7$s};
%8$s%9$s}
)",
                   header, narrow_domain_ ? "int" : "long", members, methods_, launch_bounds,
                   parameters, pointers, output_line, body);
}

}  // namespace phasor::cuda
