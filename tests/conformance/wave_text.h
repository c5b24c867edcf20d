#ifndef PHASOR_TESTS_CONFORMANCE_WAVE_TEXT_H_
#define PHASOR_TESTS_CONFORMANCE_WAVE_TEXT_H_

#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "support/wave_oracles.h"

// Pieces of the wave operations' text protos.
namespace phasor::test {

inline std::string ExactList(const std::vector<double>& values) {
  const auto exact = [](std::string* out, double x) { absl::StrAppendFormat(out, "%.17g", x); };
  return "[" + absl::StrJoin(values, ", ", exact) + "]";
}

// The fields that Optics and Multislice share.
inline std::string BeamText(const Space& space) {
  return absl::StrFormat("sampling: %s wavelength: %.17g tilt_mrad: %s",
                         ExactList({space.sampling[0], space.sampling[1]}), space.wavelength,
                         ExactList({space.tilt_mrad[0], space.tilt_mrad[1]}));
}

// One distance adds no axis to the result; several add one.
inline std::string OpticsText(const Space& space, const std::vector<double>& distances) {
  return absl::StrFormat("optics { %s kind: %s antialias: %d band_limit: %d %s }", BeamText(space),
                         space.angular_spectrum ? "ANGULAR_SPECTRUM" : "FRESNEL", space.antialias,
                         space.band_limit,
                         distances.size() == 1 ? absl::StrFormat("distance: %.17g", distances[0])
                                               : "distances: " + ExactList(distances));
}

inline std::string PropagatorCall(const Space& space, const std::vector<double>& distances,
                                  const std::string& more = "") {
  return absl::StrFormat("generate_propagator { shape: [%d, %d] %s %s }", space.rows, space.columns,
                         OpticsText(space, distances), more);
}

inline std::string PropagateCall(const Space& space, const std::vector<double>& distances,
                                 const std::string& more = "") {
  return absl::StrFormat("propagate { %s %s }", OpticsText(space, distances), more);
}

inline std::string MultisliceCall(const Space& space, double sigma,
                                  const std::vector<double>& thickness,
                                  const std::string& more = "") {
  return absl::StrFormat("multislice { %s sigma: %.17g thickness: %s no_antialias: %d %s }",
                         BeamText(space), sigma, ExactList(thickness), !space.antialias, more);
}

}  // namespace phasor::test

#endif  // PHASOR_TESTS_CONFORMANCE_WAVE_TEXT_H_
