#include "proto/codec.h"

#include <random>
#include <string>

#include "gtest/gtest.h"
#include "support/status_matchers.h"

namespace phasor::wire {
namespace {

using Random = std::mt19937;

std::string Flatten(const Bytes& bytes) {
  std::string text(bytes.size(), '\0');
  bytes.CopyTo(text.data());
  return text;
}

std::string Flatten(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  EXPECT_TRUE(buffer.DumpToSingleSlice(&slice).ok());
  return {slice.begin(), slice.end()};
}

// Cuts `text` at random places, as the network does.
grpc::ByteBuffer Scatter(const std::string& text, Random& random) {
  std::vector<grpc::Slice> slices;
  for (size_t done = 0; done < text.size(); done += slices.back().size()) {
    slices.emplace_back(text.substr(done, random() % 60));
  }
  return {slices.data(), slices.size()};
}

std::string Noise(Random& random) {
  std::string text(random() % 200, '\0');
  for (char& byte : text) byte = static_cast<char>(random());
  return text;
}

void Fill(v1::Array& array, Random& random) {
  array.set_dtype(v1::UINT8);
  array.add_shape(random());
  if (random() % 4 == 0) {
    array.mutable_shared()->set_size(random());
  } else {
    array.set_data(Noise(random));
  }
}
void Fill(v1::Call& call, Random& random) {
  for (int i = random() % 4; i > 0; --i) Fill(*call.add_inputs(), random);
  call.mutable_fft()->add_axes(-1);
}
void Fill(v1::Result& result, Random& random) {
  for (int i = random() % 4; i > 0; --i) Fill(*result.add_outputs(), random);
  result.mutable_timing()->set_queue_us(1.5);
}
void Fill(v1::ExchangeRequest& request, Random& random) {
  for (int i = random() % 4; i > 0; --i) Fill(*request.add_calls()->mutable_call(), random);
  request.add_cancel(random());
}
void Fill(v1::ExchangeResponse& response, Random& random) {
  for (int i = random() % 4; i > 0; --i) Fill(*response.add_answers()->mutable_result(), random);
}
void Fill(v1::Chunk& chunk, Random& random) {
  chunk.set_offset(random());
  chunk.set_data(Noise(random));
}
void Fill(v1::UploadRequest& request, Random& random) { Fill(*request.mutable_chunk(), random); }
void Fill(v1::MultisliceResponse& response, Random& random) {
  response.set_progress(0.5);
  Fill(*response.mutable_chunk(), random);
}

// The `data` that each payload stands for, or null where there is none.
using Fields = std::vector<std::string*>;

void Collect(google::protobuf::RepeatedPtrField<v1::Array>& arrays, Fields& fields) {
  for (auto& array : arrays) fields.push_back(array.has_data() ? array.mutable_data() : nullptr);
}
void Collect(v1::Call& call, Fields& fields) { Collect(*call.mutable_inputs(), fields); }
void Collect(v1::Result& result, Fields& fields) { Collect(*result.mutable_outputs(), fields); }
void Collect(v1::ExchangeRequest& request, Fields& fields) {
  for (auto& entry : *request.mutable_calls()) {
    if (entry.has_call()) Collect(*entry.mutable_call(), fields);
  }
}
void Collect(v1::ExchangeResponse& response, Fields& fields) {
  for (auto& entry : *response.mutable_answers()) {
    if (entry.has_result()) Collect(*entry.mutable_result(), fields);
  }
}
void Collect(v1::Chunk& chunk, Fields& fields) { fields.push_back(chunk.mutable_data()); }
void Collect(auto& message, Fields& fields) {
  fields.push_back(message.has_chunk() ? message.mutable_chunk()->mutable_data() : nullptr);
}

template <typename Message>
void ExpectDecodesAsGeneratedCodeDoes(const std::string& text, Random& random) {
  Message expected;
  Message actual;
  Payloads payloads;
  const bool valid = expected.ParseFromString(text);
  ASSERT_EQ(Decode(Scatter(text, random), actual, payloads).ok(), valid);
  if (!valid) return;
  Fields fields;
  Collect(actual, fields);
  ASSERT_EQ(payloads.size(), fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] != nullptr) fields[i]->append(Flatten(payloads[i]));
  }
  ASSERT_EQ(actual.SerializeAsString(), expected.SerializeAsString());
}

template <typename Message>
class CodecTest : public testing::Test {
 protected:
  Message Sample() {
    Message message;
    Fill(message, random_);
    return message;
  }

  Random random_{7};
};

using Messages = testing::Types<v1::Call, v1::Result, v1::ExchangeRequest, v1::ExchangeResponse,
                                v1::Chunk, v1::UploadRequest, v1::MultisliceResponse>;
TYPED_TEST_SUITE(CodecTest, Messages);

TYPED_TEST(CodecTest, ReadsWhatGeneratedCodeWritesAndMergesAsItDoes) {
  for (int i = 0; i < 200 && !this->HasFailure(); ++i) {
    std::string text = this->Sample().SerializeAsString();
    if (i % 2 == 1) text += this->Sample().SerializeAsString();
    ExpectDecodesAsGeneratedCodeDoes<TypeParam>(text, this->random_);
  }
}

TYPED_TEST(CodecTest, AgreesWithGeneratedCodeOnDamagedMessages) {
  Random& random = this->random_;
  for (int i = 0; i < 3000 && !this->HasFailure(); ++i) {
    std::string text = this->Sample().SerializeAsString();
    if (text.empty()) continue;
    // Most of the framing is near the start.
    const size_t place = random() % std::min<size_t>(text.size(), i % 2 == 0 ? 24 : 1000);
    if (i % 3 == 0) text[place] = static_cast<char>(random());
    if (i % 3 == 1) text.insert(place, 1, static_cast<char>(random()));
    if (i % 3 == 2) text.erase(place, random() % 4);
    ExpectDecodesAsGeneratedCodeDoes<TypeParam>(text, random);
  }
}

TYPED_TEST(CodecTest, GeneratedCodeReadsWhatItWrites) {
  Encoder encoder;
  for (int i = 0; i < 200; ++i) {
    TypeParam expected;
    for (int part = 0; part <= i % 3; ++part) {
      TypeParam message = this->Sample();
      expected.MergeFrom(message);
      Fields fields;
      Collect(message, fields);
      Payloads payloads;
      for (std::string* field : fields) {
        const std::string data = field != nullptr ? std::exchange(*field, "") : "";
        payloads.push_back(Bytes::Copy(data.data(), std::ssize(data)));
      }
      encoder.Add(message, payloads);
    }
    const int64_t size = encoder.size();
    const std::string text = Flatten(encoder.Finish());
    EXPECT_EQ(text.size(), size);
    TypeParam actual;
    ASSERT_TRUE(actual.ParseFromString(text));
    ASSERT_EQ(actual.SerializeAsString(), expected.SerializeAsString());
  }
}

TEST(CodecPayloadTest, FieldsOfAnUnknownGroupAreNotPayloads) {
  Random random(1);
  ExpectDecodesAsGeneratedCodeDoes<v1::Chunk>("\x22\x01x\x4b\x22\x01y\x4c", random);
}

TEST(CodecPayloadTest, SamplesAreNeverCopiedAndTheirOwnerLastsAsLongAsThey) {
  auto samples = std::make_shared<std::string>(1000, 'x');
  const std::weak_ptr<std::string> watch = samples;
  const void* address = samples->data();
  v1::Call call;
  call.add_inputs();
  Payloads payloads = {Bytes::Share(address, 1000, std::move(samples))};

  ASSERT_THAT(Decode(Encode(call, payloads), call, payloads), test::IsOk());

  ASSERT_EQ(payloads.at(0).size(), 1000);
  EXPECT_EQ(payloads[0].slices()[0].begin(), address);
  EXPECT_FALSE(watch.expired());
  payloads.clear();
  EXPECT_TRUE(watch.expired());
}

}  // namespace
}  // namespace phasor::wire
