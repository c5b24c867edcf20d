// Runs one example against the worker at PHASOR_SERVER, or at the default address.

#include <cstdlib>
#include <iostream>
#include <map>

#include "absl/strings/str_join.h"
#include "client/examples/examples.h"
#include "client/files/png.h"

namespace phasor::examples {

absl::Status Report(std::string_view title, const Array& answer,
                    const std::vector<int64_t>& expected) {
  PHASOR_ASSIGN_OR_RETURN(const std::vector<int64_t> values, answer.ToVector<int64_t>());
  std::cout << title << ": " << absl::StrJoin(values, " ") << '\n';
  if (values == expected) return absl::OkStatus();
  return absl::InternalError("the answer should be " + absl::StrJoin(expected, " "));
}

absl::Status SavePicture(const std::string& path, const Array& array, bool log) {
  const absl::Span bytes(static_cast<const std::byte*>(array.data()), array.size_bytes());
  const files::ArrayView view = {static_cast<v1::DType>(array.dtype()), array.shape(), bytes};
  PHASOR_RETURN_IF_ERROR(files::WritePng(path, view, {.log = log}));
  std::cout << "Saved " << path << '\n';
  return absl::OkStatus();
}

namespace {

absl::Status RunExample(const std::string& name) {
  const std::map<std::string, absl::Status (*)(const Client&)> examples = {
      {"aes", AesNonlinearity}, {"bent", BentCensus},   {"golay", GolayWeights},
      {"atoms", Atoms},         {"hologram", Hologram}, {"autocorrelation", Autocorrelation},
      {"spectrum", Spectrum}};
  if (!examples.contains(name)) {
    std::string usage = "give the name of one example:";
    for (const auto& [known, example] : examples) usage += " " + known;
    return absl::InvalidArgumentError(usage);
  }
  const char* address = std::getenv("PHASOR_SERVER");  // NOLINT(concurrency-mt-unsafe): one thread.
  PHASOR_ASSIGN_OR_RETURN(const Client client,
                          Connect(address != nullptr ? address : "127.0.0.1:50051"));
  return examples.at(name)(client);
}

}  // namespace
}  // namespace phasor::examples

int main(int argc, char** argv) {
  const absl::Status status = phasor::examples::RunExample(argc == 2 ? argv[1] : "");
  if (!status.ok()) std::cerr << "phasor-example: " << status.message() << '\n';
  return status.ok() ? EXIT_SUCCESS : EXIT_FAILURE;
}
