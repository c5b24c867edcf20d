#include "client/files/npy.h"

#include <sys/stat.h>

#include <cmath>
#include <numeric>
#include <random>
#include <thread>

#include "absl/strings/str_format.h"
#include "support/status_matchers.h"
#include "unit/files/scratch.h"

namespace phasor::files {
namespace {

using test::FailsWith;
using test::IsOk;
using testing::ElementsAre;
using namespace std::string_literals;

template <typename T>
std::string Raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string Framed(const std::string& dictionary, char version = 1) {
  const std::string length = Raw<uint32_t>({static_cast<uint32_t>(dictionary.size())});
  return "\x93NUMPY"s + version + '\0' + length.substr(0, version == 1 ? 2 : 4) + dictionary;
}

std::string Header(const char* type, const char* shape, const char* fortran = "False") {
  return Framed(
      absl::StrFormat("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n", type, fortran, shape));
}

class NpyTest : public ScratchTest {
 protected:
  template <typename T>
  std::vector<T> Read(const std::string& contents, v1::DType dtype) {
    Save(contents);
    const absl::StatusOr<Array> array = ReadNpy(path_);
    EXPECT_THAT(array, IsOk());
    if (!array.ok()) return {};
    EXPECT_EQ(array->dtype, dtype);
    const auto* data = reinterpret_cast<const T*>(array->bytes.data());
    return {data, data + array->bytes.size() / sizeof(T)};
  }

  absl::Status Write(const ArrayView& array) {
    PHASOR_ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(path_));
    PHASOR_RETURN_IF_ERROR(WriteNpy(file, array));
    return file.Commit();
  }

  void ExpectRefusal(const std::string& contents, const std::string& cause) {
    Save(contents);
    EXPECT_THAT(ReadNpy(path_), FailsWith(absl::StatusCode::kInvalidArgument, cause));
  }
};

TEST_F(NpyTest, WritesWhatNumPyWrites) {
  const std::vector<int32_t> values = {1, 2, 3};
  ASSERT_THAT(Write({v1::INT32, {3}, BytesOf(values)}), IsOk());
  EXPECT_EQ(Load(), Framed("{'descr': '<i4', 'fortran_order': False, 'shape': (3,), }" +
                           std::string(60, ' ') + "\n") +
                        Raw(values));
}

TEST_F(NpyTest, EveryDTypeAndRankMakesTheRoundTrip) {
  for (int number = v1::BOOL; number <= v1::COMPLEX128; ++number) {
    for (const std::vector<int64_t>& shape : {std::vector<int64_t>{}, {5}, {2, 0}, {2, 1, 3}}) {
      const auto dtype = static_cast<v1::DType>(number);
      std::string bytes(*ByteCount(shape, ElementSize(dtype)), '\0');
      std::iota(bytes.begin(), bytes.end(), 1);
      ASSERT_THAT(Write({dtype, shape, BytesOf(bytes)}), IsOk());
      ASSERT_OK_AND_ASSIGN(const Array array, ReadNpy(path_));
      EXPECT_EQ(array.dtype, dtype);
      EXPECT_EQ(array.shape, shape);
      EXPECT_EQ(BytesOf(array.bytes), BytesOf(bytes));
    }
  }
}

TEST_F(NpyTest, BytesThatDoNotFillTheShapeAreNotWritten) {
  EXPECT_THAT(Write({v1::INT32, {3}, {}}),
              FailsWith(absl::StatusCode::kInvalidArgument, "needs 12 bytes"));
  EXPECT_EQ(FileCount(), 0);
}

TEST_F(NpyTest, ReadsEveryVersionAndSpelling) {
  for (const char version : {1, 2, 3}) {
    const std::string header =
        Framed(R"({"shape":(1L,2L),"fortran_order":False,"descr":"=u1"})", version);
    EXPECT_THAT(Read<uint8_t>(header + "\x07\x09", v1::UINT8), ElementsAre(7, 9));
  }
}

TEST_F(NpyTest, SwapsBigEndianNumbersPartByPart) {
  EXPECT_THAT(Read<int32_t>(Header("'>i2'", "(1,)") + "\xff\xfe", v1::INT32), ElementsAre(-2));
  EXPECT_THAT(Read<float>(Header("'>c8'", "()") + "\x3f\x80\0\0\xc0\0\0\0"s, v1::COMPLEX64),
              ElementsAre(1, -2));
  EXPECT_THAT(Read<double>(Header("'>f8'", "()") + "\x3f\xf8\0\0\0\0\0\0"s, v1::FLOAT64),
              ElementsAre(1.5));
}

TEST_F(NpyTest, WidensOtherIntegers) {
  EXPECT_THAT(Read<int32_t>(Header("'|i1'", "(2,)") + "\x80\x7f", v1::INT32),
              ElementsAre(-128, 127));
  EXPECT_THAT(Read<int32_t>(Header("'<u2'", "(2,)") + Raw<uint16_t>({65535, 1}), v1::INT32),
              ElementsAre(65535, 1));
  EXPECT_THAT(Read<int64_t>(Header("'<u4'", "(2,)") + Raw<uint32_t>({UINT32_MAX, 1}), v1::INT64),
              ElementsAre(UINT32_MAX, 1));
  EXPECT_THAT(Read<int64_t>(Header("'<u8'", "(1,)") + Raw<uint64_t>({INT64_MAX}), v1::INT64),
              ElementsAre(INT64_MAX));
}

TEST_F(NpyTest, WidensHalfPrecision) {
  const std::string halves = Raw<uint16_t>({0x3c00, 0xc100, 0x0001, 0x7bff, 0xfc00, 0x7e00});
  EXPECT_THAT(Read<float>(Header("'<f2'", "(6,)") + halves, v1::FLOAT32),
              ElementsAre(1, -2.5, 0x1p-24, 65504, -INFINITY, testing::IsNan()));
}

TEST_F(NpyTest, PutsFortranOrderIntoCOrder) {
  std::vector<int16_t> stored;
  for (int k = 0; k < 37; ++k) {
    for (int j = 0; j < 5; ++j) {
      for (int i = 0; i < 43; ++i) stored.push_back(static_cast<int16_t>((i * 5 + j) * 37 + k));
    }
  }
  std::vector<int32_t> expected(stored.size());
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(Read<int32_t>(Header("'<i2'", "(43, 1, 5, 37)", "True") + Raw(stored), v1::INT32),
            expected);
}

TEST_F(NpyTest, ReadsAPipe) {
  ASSERT_EQ(mkfifo(path_.c_str(), S_IRWXU), 0);
  const std::string data(300'000, '\x05');
  const std::jthread writer([&] { Save(Header("'|u1'", "(300000,)") + data); });
  ASSERT_OK_AND_ASSIGN(const Array array, ReadNpy(path_));
  EXPECT_TRUE(BytesOf(array.bytes) == BytesOf(data));
}

TEST_F(NpyTest, RefusalsNameTheCause) {
  ExpectRefusal("", "empty");
  ExpectRefusal("PK\x03\x04....", ".npz");
  ExpectRefusal("1,2\x1b,3\n", R"(starts with "1,2\x1b,3")");
  ExpectRefusal(Framed("{}", 4), "version 4");
  ExpectRefusal("\x93NUMPY\x02\0\xff\xff\xff\xff"s, "claims 4294967295 bytes");
  ExpectRefusal(Header("'<f4'", "(2,)").substr(0, 30), "truncated");
  ExpectRefusal(Header("'<f4'", "(2,)") + "1234567", "truncated");
  ExpectRefusal(Header("'<f4'", "(1000000, 1000000000)"), "truncated");
  ExpectRefusal(Header("'<f4'", "(2,)") + "123456789", "more follows");
  ExpectRefusal(Header("'<f4'", "(4294967296, 4294967296)"), "no array can have");
  ExpectRefusal(Header("'<f4'", "(-1,)"), "no array can have");
  ExpectRefusal(Header("'<f4'", "(a,)"), "no valid shape");
  ExpectRefusal(Header("'<f4'", "()", "0"), "no valid fortran_order");
  ExpectRefusal(Header("'<u8'", "()") + Raw<uint64_t>({UINT64_MAX}), "does not fit in int64");
  ExpectRefusal(Header("'<f16'", "()"), "long double");
  ExpectRefusal(Header("'|O'", "()"), "Python objects");
  ExpectRefusal(Header("'<U5'", "()"), "not a numeric type");
  ExpectRefusal(Header("[('shape', '<f4')]", "()"), "structured");
  EXPECT_THAT(ReadNpy(folder_ + "/none"), FailsWith(absl::StatusCode::kNotFound, "none: cannot"));
  EXPECT_THAT(ReadNpy(folder_), FailsWith(absl::StatusCode::kFailedPrecondition, "directory"));
}

TEST_F(NpyTest, ADamagedFileGivesAnErrorOrAConsistentArray) {
  const std::string alphabet = "0123456789(),'-<>iufc \0\xff"s;
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same files every run.
  int accepted = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string file = Header("'>i2'", "(2, 3, 4)", "True") + std::string(48, 'x');
    for (int edits = 1 + trial % 3; edits > 0; --edits) {
      file.replace(random() % file.size(), random() % 8 != 0 ? 1 : random() % 9, 1,
                   alphabet[random() % alphabet.size()]);
    }
    std::filesystem::remove(path_);
    Save(file);
    const absl::StatusOr<Array> array = ReadNpy(path_);
    accepted += array.ok() ? 1 : 0;
    ASSERT_TRUE(array.ok() ? Validate({array->dtype, array->shape, BytesOf(array->bytes)}).ok()
                           : absl::IsInvalidArgument(array.status()))
        << testing::PrintToString(file);
  }
  EXPECT_GT(accepted, 100);
  EXPECT_LT(accepted, 1900);
}

}  // namespace
}  // namespace phasor::files
