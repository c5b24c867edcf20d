#ifndef PHASOR_CUDA_FORMULA_PRINTER_H_
#define PHASOR_CUDA_FORMULA_PRINTER_H_

#include <string>
#include <vector>

#include "plan/plan.h"
#include "plan/range.h"

namespace phasor::cuda {

const char* TypeName(plan::DType dtype);

// Expressions for each axis' index, from one for the place in C order. The first extent does not
// appear in them.
std::vector<std::string> SplitIndex(const std::string& place, const plan::Shape& shape);

// How many points a thread should take at once to compute `results`.
int UnrollFor(const plan::Formula& formula, const std::vector<int>& results);

// Prints a formula as the methods of a `struct Formula`, and the kernel around it. The formula and
// its plan must outlive the printer.
class FormulaPrinter {
 public:
  // `indices` has an expression for each axis of `domain`, over the methods' `parameters`. In
  // both, `Index` is a signed type that can count to `points` and `Place` its unsigned twin.
  FormulaPrinter(const plan::Formula& formula, const plan::Plan& plan, const plan::Shape& domain,
                 int64_t points, std::vector<std::string> indices, std::string parameters);

  // Makes complex products plain ones, as a transform's are.
  void UsePlainProducts() { plain_products_ = true; }

  // Makes loads fetch whole cache lines, for blocks whose neighbours will want the rest.
  void LoadWholeLines() { whole_lines_ = true; }

  // Adds `Loaded Load(parameters)`, for the reads that can start before any arithmetic on data.
  // Methods added later take a `Loaded` last.
  void AddLoad();

  // These take the result of the link before, if `carried` names its type.
  void AddValue(const std::string& name, int term, const char* carried = nullptr);
  // With `carried`, Store also takes `owns`, and writes only those elements for which it is true.
  void AddStore(const char* carried = nullptr);

  void AddMethod(const std::string& code) { methods_ += code; }

  // The whole source. `body` sees `formula`, `arguments`, and `output` if that is given: one more
  // operand, after the formula's.
  std::string Finish(const std::string& header, const std::string& launch_bounds,
                     const std::string& body, const plan::Operand* output = nullptr) const;

 private:
  bool IsNarrow(int id) const;
  std::string Type(int id) const;
  std::string Wide(int id) const;
  std::string Linear(int id) const;
  std::string Read(const plan::Term& term) const;
  std::string Call(const plan::Term& term) const;
  std::string Expression(int id) const;
  std::string Statements(const std::vector<int>& results) const;
  std::string Signature(const std::string& result, const std::string& name, const char* carried,
                        const char* more = "") const;
  bool AreNeighbours(const plan::Store& first, const plan::Store& second) const;
  bool IsAligned(int slot) const;
  bool IsWritten(int slot) const;
  std::string TaskPointer(int slot, const std::string& type) const;

  const plan::Formula& formula_;
  const plan::Plan& plan_;
  std::vector<plan::Range> ranges_;
  std::vector<std::string> indices_;
  std::string parameters_;
  bool narrow_domain_;
  bool plain_products_ = false;
  bool whole_lines_ = false;
  std::vector<bool> preloaded_;  // Empty without AddLoad.
  std::string methods_;
};

}  // namespace phasor::cuda

#endif  // PHASOR_CUDA_FORMULA_PRINTER_H_
