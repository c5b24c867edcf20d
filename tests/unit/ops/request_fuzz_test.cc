// Damages valid requests at random, field by field, so that new fields are covered by themselves.

#include <limits>
#include <random>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "unit/ops/lowering.h"

namespace phasor::ops {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

class RequestDamager {
 public:
  explicit RequestDamager(uint32_t seed) : random_(seed) {}

  void Damage(Message& message) {  // NOLINT(misc-no-recursion)
    const Reflection& fields = *message.GetReflection();
    const FieldDescriptor* field =
        message.GetDescriptor()->field(Below(message.GetDescriptor()->field_count()));
    std::vector<const FieldDescriptor*> present;
    fields.ListFields(message, &present);
    if (!present.empty() && Below(3) > 0) field = present[Below(present.size())];
    if (Below(field->is_repeated() ? 4 : 12) == 0) fields.ClearField(&message, field);

    if (field->cpp_type() != FieldDescriptor::CPPTYPE_MESSAGE) {
      SetScalar(message, field);
    } else if (!field->is_repeated()) {
      Damage(*fields.MutableMessage(&message, field));
    } else if (const int size = fields.FieldSize(message, field); size > 0) {
      Damage(*fields.MutableRepeatedMessage(&message, field, Below(size)));
    }
  }

  void Damage(std::vector<InputSpec>& inputs) {
    if (inputs.empty() || Below(12) == 0) inputs.push_back({plan::DType::kInt32, {2}});
    InputSpec& input = inputs[Below(inputs.size())];
    const int choice = Below(6);
    if (choice < 2) input.dtype = static_cast<plan::DType>(Below(8));
    if (choice == 2) input.shape.insert(input.shape.begin(), Integer());
    if (choice == 3 && !input.shape.empty()) input.shape.erase(input.shape.begin());
    if (choice > 3 && !input.shape.empty()) input.shape[Below(input.shape.size())] = Integer();
  }

  int Below(size_t limit) { return static_cast<int>(random_() % limit); }

 private:
  template <typename T>
  T Pick(std::initializer_list<T> choices) {
    return choices.begin()[Below(choices.size())];
  }

  int64_t Integer() {
    using Range = std::numeric_limits<int64_t>;
    if (Below(4) > 0) return Below(7) - 2;
    return Pick<int64_t>({9, 33, 64, 1009, 65536, -(1LL << 31), (1LL << 31) - 1, 1LL << 32,
                          1LL << 40, 1LL << 44, Range::min(), Range::max()});
  }

  void SetScalar(Message& message, const FieldDescriptor* field) {
    using Range = std::numeric_limits<double>;
    const auto set = [&](auto add, auto replace, auto value) {
      (message.GetReflection()->*(field->is_repeated() ? add : replace))(&message, field, value);
    };
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return set(&Reflection::AddInt32, &Reflection::SetInt32, static_cast<int32_t>(Integer()));
      case FieldDescriptor::CPPTYPE_INT64:
        return set(&Reflection::AddInt64, &Reflection::SetInt64, Integer());
      case FieldDescriptor::CPPTYPE_ENUM:
        return set(&Reflection::AddEnumValue, &Reflection::SetEnumValue, Below(11) - 1);
      case FieldDescriptor::CPPTYPE_BOOL:
        return set(&Reflection::AddBool, &Reflection::SetBool, Below(4) > 0);
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return set(&Reflection::AddDouble, &Reflection::SetDouble,
                   Pick({0.0, -1.0, 0.3, 2.0, Range::denorm_min(), Range::max(), Range::infinity(),
                         Range::quiet_NaN()}));
      default: {
        const std::string text = Pick({"", "x", "y", "i", "y.output", "input", "x * i", "\x1b[2J"});
        if (field->is_repeated()) return message.GetReflection()->AddString(&message, field, text);
        return message.GetReflection()->SetString(&message, field, text);
      }
    }
  }

  std::mt19937 random_;
};

struct SeedCall {
  std::string text;
  std::vector<InputSpec> inputs;
};

void PrintTo(const SeedCall& seed, std::ostream* out) { *out << seed.text; }

std::vector<SeedCall> SeedCalls() {
  const InputSpec grid = {plan::DType::kFloat32, {2, 4, 9}};
  const InputSpec matrices = {plan::DType::kComplex64, {3, 2, 2}};
  const std::string optics = "optics { sampling: 1 wavelength: 1 distance: 2 }";
  std::vector<SeedCall> calls = {
      {"fft { real: true shift: true axes: [0, 2] }", {grid}},
      {"fft { inverse: true lengths: 6 }", {grid}},
      {"real_pair_fft { axes: [1, 2] }", {grid, grid}},
      {"real_pair_fft { split: true }", {grid}},
      {"chrestenson { radix: 3 phase: true exact: true order: PALEY }", {grid}},
      {"chrestenson { radix: 2 inverse: true order: SEQUENCY }", {{plan::DType::kUint8, {4}}}},
      {"chrestenson { radices: [2, 33] }", {{plan::DType::kComplex64, {2, 66}}}},
      {"generate_propagator { shape: [4, 6] " + optics + " }", {}},
      {"propagate { " + optics + " }", {grid}},
      {"multislice { sampling: 1 energy: 1e5 thickness: 1 }", {grid}},
      {"matrix2 { operation: SANDWICH }", {matrices, matrices}},
      {"matrix2 { operation: CHAIN }", {matrices}},
      {"matrix2 { operation: INVERSE }", {matrices}},
  };
  for (const std::string step :
       {"inputs: 'x' reshape { shape: [-1, 2] }", "inputs: 'x' transpose {}",
        "inputs: 'x' slice { start: 1 stop: 3 step: 1 }", "inputs: ['x', 'i'] take { axis: 1 }",
        "inputs: 'x' pad { before: 1 after: 2 }", "inputs: 'x' cast { dtype: UINT8 }",
        "grid { kind: FREQUENCIES shape: [2, 3] }", "inputs: 'x' reduce { kind: MEAN axes: 1 }",
        "inputs: 'x' top_k { k: 2 }", "inputs: 'x' histogram { bins: 3 high: 1 axes: 0 }"}) {
    calls.push_back({"program { steps { name: 'y' " + step + " } steps { inputs: 'y' shift {} } }",
                     {{grid.dtype, grid.shape, "x"}, {plan::DType::kInt32, {2}, "i"}}});
  }
  return calls;
}

class RequestFuzzTest : public testing::TestWithParam<SeedCall> {};

TEST_P(RequestFuzzTest, ADamagedRequestIsRefusedOrCanBePlanned) {
  const v1::Call valid = ParseCall(GetParam().text);
  ASSERT_EQ(LowerWith(valid, GetParam().inputs).status(), absl::OkStatus());
  // --gtest_shuffle with --gtest_repeat searches further.
  RequestDamager damager(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                                 : 1);
  const FieldDescriptor* operation =
      v1::Call::descriptor()->FindFieldByNumber(valid.operation_case());
  for (int i = 0; i < 1000; ++i) {
    v1::Call call = valid;
    std::vector<InputSpec> inputs = GetParam().inputs;
    for (int damage = 0; damage <= i % 4; ++damage) {
      if (damager.Below(2) == 0) {
        damager.Damage(inputs);
      } else {
        damager.Damage(*v1::Call::GetReflection()->MutableMessage(&call, operation));
      }
    }
    ASSERT_TRUE(IsRefusedOrSound(LowerWith(call, inputs))) << call.ShortDebugString();
  }
}

INSTANTIATE_TEST_SUITE_P(Operations, RequestFuzzTest, testing::ValuesIn(SeedCalls()));

}  // namespace
}  // namespace phasor::ops
