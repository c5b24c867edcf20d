#ifndef PHASOR_BASE_STATUS_MACROS_H_
#define PHASOR_BASE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns from the enclosing function if `expression`, an absl::Status, is an error.
#define PHASOR_RETURN_IF_ERROR(expression)                                \
  do {                                                                    \
    if (absl::Status phasor_status = (expression); !phasor_status.ok()) { \
      return phasor_status;                                               \
    }                                                                     \
  } while (false)

// Moves the value of `expression`, an absl::StatusOr, into `target`, or returns its error.
#define PHASOR_ASSIGN_OR_RETURN(target, expression) \
  PHASOR_ASSIGN_OR_RETURN_AS(PHASOR_JOIN(phasor_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define PHASOR_ASSIGN_OR_RETURN_AS(result, target, expression) \
  auto result = (expression);                                  \
  if (!result.ok()) return std::move(result).status();         \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define PHASOR_JOIN(a, b) PHASOR_JOIN_EXPANDED(a, b)
#define PHASOR_JOIN_EXPANDED(a, b) a##b

#endif  // PHASOR_BASE_STATUS_MACROS_H_
