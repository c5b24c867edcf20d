#include "cuda/library_fft.h"

#include <cufftXt.h>

#include <vector>

#include "absl/strings/str_cat.h"
#include "cuda/status.h"
#include "plan/key_writer.h"
#include "plan/transforms.h"

namespace phasor::cuda {
namespace {

// cuFFT has kernels of its own for primes up to this.
constexpr int kLargestDirectPrime = 127;

absl::Status CufftStatus(cufftResult result) {
  if (result == CUFFT_SUCCESS) return absl::OkStatus();
  if (result == CUFFT_ALLOC_FAILED || result == CUFFT_INVALID_SIZE) {
    return absl::ResourceExhaustedError(
        "cuFFT cannot plan a transform this large; use a smaller one");
  }
  return absl::InternalError(absl::StrCat("cuFFT failed with result ", result));
}

cufftType TypeFor(plan::DType input) {
  if (IsComplex(input)) return IsSingle(input) ? CUFFT_C2C : CUFFT_Z2Z;
  return IsSingle(input) ? CUFFT_R2C : CUFFT_D2Z;
}

}  // namespace

LibraryFft::Layout LibraryFft::Layout::Of(const plan::Transform& transform, int tasks) {
  const auto* first = transform.shape.begin() + transform.axes.front();
  const auto* last = transform.shape.begin() + transform.axes.back() + 1;
  const int64_t outer = plan::ElementCount(plan::Shape(transform.shape.begin(), first));
  const int64_t inner = plan::ElementCount(plan::Shape(last, transform.shape.end()));
  const int repeats = inner > 1 || transform.kind != plan::DftKind::kComplex ? tasks : 1;
  return {transform.input.dtype, plan::Shape(first, last), inner, outer * inner * tasks / repeats,
          repeats};
}

std::string LibraryFft::Layout::Key() const {
  return plan::MakeKey(dtype, lengths, stride, batch, repeats);
}

// Only a length with a large prime factor has large tables: a chirp, and the spectrum of one that
// is padded to between two and four times the length.
int64_t LibraryFft::Layout::TableBytes() const {
  int64_t elements = 0;
  for (const int64_t length : lengths) {
    if (!plan::HasNoFactorAbove(length, kLargestDirectPrime)) elements += 5 * length;
  }
  return elements * SizeOf(ComplexOf(dtype));
}

absl::StatusOr<std::shared_ptr<const LibraryFft>> LibraryFft::Create(const Layout& layout) {
  cufftHandle handle = 0;
  PHASOR_RETURN_IF_ERROR(CufftStatus(cufftCreate(&handle)));
  auto fft = std::make_shared<LibraryFft>(handle, layout);
  PHASOR_RETURN_IF_ERROR(CufftStatus(cufftSetAutoAllocation(handle, 0)));
  // NOLINTNEXTLINE(google-runtime-int): as cuFFT takes them.
  std::vector<long long> lengths(layout.lengths.begin(), layout.lengths.end());
  auto* embed = layout.stride > 1 ? lengths.data() : nullptr;
  const int64_t distance = layout.stride > 1 ? 1 : plan::ElementCount(layout.lengths);
  PHASOR_RETURN_IF_ERROR(CufftStatus(cufftMakePlanMany64(
      handle, static_cast<int>(lengths.size()), lengths.data(), embed, layout.stride, distance,
      embed, layout.stride, distance, TypeFor(layout.dtype), layout.batch, &fft->scratch_bytes_)));
  // Planning fills its tables on the default stream, which ours do not wait for.
  PHASOR_RETURN_IF_CUDA_ERROR(cudaStreamSynchronize(cudaStreamLegacy));
  return fft;
}

absl::Status LibraryFft::Launch(cudaStream_t stream, plan::Direction direction, std::byte* input,
                                std::byte* output, std::byte* scratch) const {
  const int sign = direction == plan::Direction::kForward ? CUFFT_FORWARD : CUFFT_INVERSE;
  const int64_t length = plan::ElementCount(layout_.lengths);
  const int64_t input_bytes = length * layout_.batch * SizeOf(layout_.dtype);
  const int64_t output_bytes = (IsComplex(layout_.dtype) ? length : length / 2 + 1) *
                               layout_.batch * SizeOf(ComplexOf(layout_.dtype));
  const std::lock_guard lock(mutex_);
  PHASOR_RETURN_IF_ERROR(CufftStatus(cufftSetStream(handle_, stream)));
  if (scratch_bytes_ > 0) PHASOR_RETURN_IF_ERROR(CufftStatus(cufftSetWorkArea(handle_, scratch)));
  for (int i = 0; i < layout_.repeats; ++i) {
    PHASOR_RETURN_IF_ERROR(CufftStatus(
        cufftXtExec(handle_, input + i * input_bytes, output + i * output_bytes, sign)));
  }
  return absl::OkStatus();
}

}  // namespace phasor::cuda
