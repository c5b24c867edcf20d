#include "end_to_end/fixture.h"

namespace phasor::test {
namespace {

using ProgramTest = WithWorker;

TEST_F(ProgramTest, JoinsResidentArraysFormulasAndOperations) {
  const auto beam = client_.Upload(std::vector<float>(16, 2), {4, 4});
  const auto lens = client_.Upload(std::vector<float>(16, 0.5), {4, 4});
  ASSERT_TRUE(beam.ok() && lens.ok());
  Program program;
  auto field = program.Evaluate("b * exp(1j * p)", {{"b", *beam}, {"p", *lens}});
  field = program.Apply(
      Propagate{.sampling = {8e-6, 8e-6}, .wavelength = 633e-9, .distance = 0.1, .periodic = true},
      field);
  EXPECT_TRUE(Holds(client_.Run(program, field), {4, 4}, std::vector(16, std::polar(2.0, 0.5))));
}

TEST_F(ProgramTest, RunsAgainWithOtherInputsAndGivesSeveralOutputs) {
  Program program;
  const Value top = program.Apply(TopK{.k = 1}, program.Named("x"));
  for (const int place : {0, 2}) {
    std::vector<float> x(3);
    x[place] = 7;
    ASSERT_OK_AND_ASSIGN(const Result result,
                         client_.Start(program, {top["indices"], top}, {{"x", x}}).Wait());
    EXPECT_TRUE(Holds(result.output(0), {1}, {static_cast<double>(place)}));
    EXPECT_TRUE(Holds(result.output(1), {1}, {7}));
  }
}

TEST_F(ProgramTest, KeepsItsOwnCopyOfABorrowedArray) {
  std::vector<double> x = {1, 2};
  Program program;
  const Value sum = program.Apply(Reduce{}, x);
  x = {0, 0};
  EXPECT_TRUE(Holds(client_.Run(program, sum), {}, {3}));
}

TEST_F(ProgramTest, ComesFromJson) {
  ASSERT_OK_AND_ASSIGN(const Program program, Program::FromJson(R"({"steps": [
      {"name": "f", "inputs": ["x"], "fft": {"norm": "forward"}},
      {"name": "power", "evaluate": {"formula": "abs(f)**2"}}]})"));
  EXPECT_TRUE(Holds(client_.Run(program, {}, {{"x", std::vector{3.0, 1.0}}}), {2}, {4, 1}));
  EXPECT_THAT(Program::FromJson(R"({"stepz": []})"), FailsWith(Code::kInvalidArgument, "stepz"));
}

TEST_F(ProgramTest, ErrorNamesTheStep) {
  Program program;
  const Value bad = program.Apply(Reshape{{5}}, std::vector<float>(4));
  EXPECT_THAT(client_.Run(program, bad), FailsWith(Code::kInvalidArgument, bad.name()));
}

TEST_F(ProgramTest, RefusesAValueOfAnotherProgram) {
  Program first;
  Program second;
  const Value stranger = first.Apply(Fft{}, std::vector<float>(4));
  second.Apply(Fft{}, std::vector<float>(8));
  EXPECT_THAT(client_.Run(second, stranger), FailsWith(Code::kInvalidArgument, "another program"));
}

}  // namespace
}  // namespace phasor::test
