#ifndef PHASOR_TESTS_SUPPORT_STATUS_MATCHERS_H_
#define PHASOR_TESTS_SUPPORT_STATUS_MATCHERS_H_

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "gmock/gmock.h"

namespace phasor::test {

inline const absl::Status& StatusOf(const absl::Status& status) { return status; }

template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER(IsOk, "") {
  *result_listener << StatusOf(arg);
  return StatusOf(arg).ok();
}

// Matches an error with this code whose message contains `text`.
MATCHER_P2(FailsWith, code, text, "") {
  const absl::Status& status = StatusOf(arg);
  *result_listener << status;
  return status.code() == code && std::string(status.message()).find(text) != std::string::npos;
}

}  // namespace phasor::test

// Moves the value of `expression`, an absl::StatusOr, into `target`, or fails the test.
#define ASSERT_OK_AND_ASSIGN(target, expression) \
  PHASOR_ASSERT_OK_AND_ASSIGN_AS(PHASOR_JOIN(phasor_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define PHASOR_ASSERT_OK_AND_ASSIGN_AS(result, target, expression) \
  auto result = (expression);                                      \
  ASSERT_TRUE(result.ok()) << result.status();                     \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#endif  // PHASOR_TESTS_SUPPORT_STATUS_MATCHERS_H_
