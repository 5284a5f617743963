#include "framework/onnx/model_builder.hpp"

#include <gmock/gmock.h>
#include <onnx/defs/schema.h>
#include <opconform/backend.hpp>

#include <algorithm>
#include <deque>
#include <sstream>

namespace opconform::onnx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

/// Builds an oc_call, and owns all that it points to.
class CallOf {
 public:
  explicit CallOf(std::string_view type)
      : op_(*std::ranges::find_if(ops(), [&](const Op& op) { return op.type == type; })) {}

  template <class T>
  CallOf& input(oc_dtype dtype, std::vector<int64_t> shape, const std::vector<T>& values) {
    const auto& extents = lists_.emplace_back(std::move(shape));
    const auto& bytes = bytes_.emplace_back(reinterpret_cast<const char*>(values.data()),
                                            values.size() * sizeof(T));
    inputs_.push_back(&tensors_.emplace_back(oc_tensor{.dtype = dtype,
                                                       .rank = static_cast<int32_t>(extents.size()),
                                                       .shape = extents.data(),
                                                       .elements = std::ssize(values),
                                                       .data = bytes.data()}));
    return *this;
  }
  CallOf& matrix() { return input<float>(OC_FLOAT32, {2, 1}, {1, 2}); }
  CallOf& scalar(float value) { return input<float>(OC_FLOAT32, {}, {value}); }
  CallOf& list(const std::vector<int64_t>& values) {
    return input(OC_INT64, {std::ssize(values)}, values);
  }
  CallOf& omitted() {
    inputs_.push_back(nullptr);
    return *this;
  }
  CallOf& set(const char* name, int value) {
    const int64_t* ints = lists_.emplace_back(1, value).data();
    return set({.name = name, .kind = OC_INT, .count = 1, .ints = ints});
  }
  CallOf& set(const char* name, const char* text) {
    return set({.name = name, .kind = OC_TEXT, .text = text});
  }

  Model model(const ModelForm& form) const {
    const oc_call call{.input_count = static_cast<int32_t>(inputs_.size()),
                       .inputs = inputs_.data(),
                       .attribute_count = static_cast<int32_t>(attribute_list_.size()),
                       .attributes = attribute_list_.data()};
    return ModelBuilder().build(op_, call, form);
  }

  /// Such as "x0,x1 axis=1". ONNX's own checker sees each node whose opset it knows.
  std::string node(const ModelForm& form) const {
    const ::onnx::NodeProto proto = model(form).proto.graph().node(0);
    if (form.opset <= newest_checked_opset()) {
      ::onnx::OpSchemaRegistry::Schema(op_.type, form.opset)->Verify(proto);
    }
    std::ostringstream text;
    for (int i = 0; i < proto.input_size(); ++i) text << (i > 0 ? "," : "") << proto.input(i);
    for (const ::onnx::AttributeProto& attribute : proto.attribute()) {
      text << ' ' << attribute.name() << '=' << attribute.s();
      if (attribute.has_i()) text << attribute.i();
      if (attribute.has_f()) text << attribute.f() << 'f';
      for (const int64_t value : attribute.ints()) text << value << ';';
    }
    return text.str();
  }

  void expect_unsupported(int opset, const char* reason) const {
    EXPECT_THAT([&] { model({.opset = opset}); },
                ThrowsMessage<abi::Unsupported>(HasSubstr(reason)));
  }

  static int newest_checked_opset() {
    return ::onnx::OpSchemaRegistry::DomainToVersionRange::Instance().Map().at("").second;
  }

 private:
  CallOf& set(const oc_attribute& attribute) {
    attribute_list_.push_back(&attributes_.emplace_back(attribute));
    return *this;
  }

  const Op& op_;
  std::deque<std::vector<int64_t>> lists_;
  std::deque<std::string> bytes_;
  std::deque<oc_tensor> tensors_;
  std::deque<oc_attribute> attributes_;
  std::vector<const oc_tensor*> inputs_;
  std::vector<const oc_attribute*> attribute_list_;
};

TEST(OnnxOpTable, EveryOpExistsFromItsFirstOpsetWithTheInputsThatItsNodeGets) {
  int compared = 0;
  for (const Op& op : ops()) {
    for (int opset = op.since; opset <= CallOf::newest_checked_opset(); ++opset) {
      SCOPED_TRACE(std::string(op.type) + " at " + std::to_string(opset));
      const ::onnx::OpSchema* schema = ::onnx::OpSchemaRegistry::Schema(op.type, opset);
      ASSERT_NE(schema, nullptr);
      if (op.required_inputs == variadic) {
        EXPECT_GT(schema->max_input(), 1000);
        continue;
      }
      CallOf call(op.type);
      for (int i = 0; i < op.required_inputs + (op.type == std::string("Gemm")); ++i) {
        const bool is_scale = i == 1 && std::string_view(op.type).ends_with("uantizeLinear");
        is_scale ? call.input<int64_t>(OC_INT64, {}, {1}) : call.list({1});
      }
      const Model model = call.model({.opset = opset, .empty_names = true});
      EXPECT_EQ(model.proto.graph().node(0).input_size(), schema->max_input());
      ++compared;
    }
  }
  EXPECT_GT(compared, 1000);
}

TEST(OnnxModel, AConstantsValueIsAnAttribute) {
  EXPECT_EQ(CallOf("Constant").matrix().node({.opset = 13}), " value=");
  const Model model = CallOf("ConstantOfShape").list({2}).list({7}).model({.opset = 13});
  EXPECT_EQ(model.feeds.size(), 1);
  EXPECT_EQ(model.proto.graph().node(0).attribute(0).t().data_type(), OC_INT64);
}

TEST(OnnxModel, AnInvalidSplitStillHasAnOutputForEachPart) {
  const Model model = CallOf("Split").matrix().list({3, -1, 0}).model({.opset = 13});
  EXPECT_EQ(model.proto.graph().output_size(), 3);
}

TEST(OnnxModel, MovingOpsLoseWhatTheirOlderFormsLack) {
  EXPECT_EQ(CallOf("Split").matrix().set("num_outputs", 2).node({.opset = 13}), "x0");
  CallOf("Split").matrix().set("num_outputs", 3).expect_unsupported(13, "needs opset 18");
  EXPECT_EQ(
      CallOf("DepthToSpace").matrix().set("blocksize", 1).set("mode", "DCR").node({.opset = 10}),
      "x0 blocksize=1");
  CallOf("DepthToSpace").matrix().set("mode", "CRD").expect_unsupported(10, "needs opset 11");
  EXPECT_EQ(CallOf("Gather").matrix().list({0}).set("axis", -1).node({.opset = 10}),
            "x0,x1 axis=-1");
  CallOf("Gather").matrix().list({0, -1}).expect_unsupported(10, "needs opset 11");
  CallOf("ScatterND")
      .matrix()
      .list({0})
      .list({0})
      .set("reduction", "max")
      .expect_unsupported(17, "needs opset 18");
  CallOf("Reshape").matrix().list({2}).set("allowzero", 1).expect_unsupported(13, "needs opset 14");
}

TEST(OnnxModel, DimensionsAreDynamicOrStaticAndAlwaysHaveARank) {
  CallOf call("Exp");
  call.matrix();
  const auto shape = [&](bool fixed) {
    const Model model = call.model({.opset = 13, .static_dimensions = fixed});
    return model.proto.graph().input(0).type().tensor_type().shape().ShortDebugString();
  };
  EXPECT_EQ(shape(false), "dim { } dim { }");
  EXPECT_EQ(shape(true), "dim { dim_value: 2 } dim { dim_value: 1 }");
}

TEST(OnnxModel, InitializersHoldEveryInputButTheFirst) {
  CallOf call("ReduceSum");
  call.matrix().list({1});
  EXPECT_EQ(call.model({.opset = 13}).feeds.size(), 2);
  EXPECT_THAT(call.model({.opset = 13}).proto.graph().initializer(), IsEmpty());

  const Model model = call.model({.opset = 13, .initializers = true});
  EXPECT_EQ(model.feeds.size(), 1);
  const ::onnx::TensorProto& axes = model.proto.graph().initializer(0);
  EXPECT_EQ(axes.name(), "x1");
  EXPECT_THAT(axes.dims(), ElementsAre(1));
  EXPECT_EQ(axes.raw_data(), std::string("\1\0\0\0\0\0\0\0", 8));
}

TEST(OnnxModel, AnOmittedInputIsLeftOffOrHasAnEmptyName) {
  CallOf call("Pad");
  call.matrix().list({0, 0, 0, 0}).omitted();
  EXPECT_EQ(call.node({.opset = 18}), "x0,x1");
  EXPECT_EQ(call.node({.opset = 18, .empty_names = true}), "x0,x1,,");
  EXPECT_EQ(call.node({.opset = 17, .empty_names = true}), "x0,x1,");
  EXPECT_EQ(call.list({0, 1}).node({.opset = 18}), "x0,x1,,x3");
}

TEST(OnnxModel, AttributesTakeTheTypesThatOnnxDeclares) {
  EXPECT_EQ(CallOf("Cast").matrix().set("to", "float16").node({.opset = 13}), "x0 to=10");
  EXPECT_EQ(CallOf("Bernoulli").matrix().set("seed", 5).node({.opset = 15}), "x0 seed=5f");
  EXPECT_EQ(CallOf("Dropout").matrix().set("seed", 5).node({.opset = 13}), "x0 seed=5");
}

TEST(OnnxModel, IrVersionIsTheOneReleasedWithTheOpset) {
  CallOf call("Exp");
  call.matrix();
  for (const auto& [opset, version] : {std::pair{7, 4}, {13, 7}, {18, 8}, {21, 10}, {26, 13}}) {
    EXPECT_EQ(call.model({.opset = opset}).proto.ir_version(), version) << opset;
  }
}

TEST(OnnxOlderForms, InputsBecomeAttributes) {
  EXPECT_EQ(CallOf("Pad").matrix().list({1, 0, 2, -1}).scalar(2.5).node({.opset = 10}),
            "x0 value=2.5f pads=1;0;2;-1;");
  EXPECT_EQ(CallOf("ReduceSum").matrix().list({-1}).node({.opset = 12}), "x0 axes=-1;");
  EXPECT_EQ(CallOf("ReduceMax").matrix().list({1}).node({.opset = 17}), "x0 axes=1;");
  EXPECT_EQ(CallOf("Unsqueeze").matrix().list({2}).node({.opset = 12}), "x0 axes=2;");
  EXPECT_EQ(CallOf("Split").matrix().list({2}).node({.opset = 12}), "x0 split=2;");
  EXPECT_EQ(CallOf("Clip").matrix().omitted().scalar(6).node({.opset = 10}), "x0 max=6f");
  EXPECT_EQ(CallOf("Slice").matrix().list({0}).list({1}).node({.opset = 9}),
            "x0 ends=1; starts=0;");
  EXPECT_EQ(CallOf("Dropout").matrix().scalar(0.25).set("seed", 1).node({.opset = 11}),
            "x0 ratio=0.25f");
}

TEST(OnnxOlderForms, AReductionOverNoAxesHasNoAxesAttribute) {
  CallOf call("ReduceSum");
  EXPECT_EQ(call.matrix().list({}).node({.opset = 12}), "x0");
  call.set("noop_with_empty_axes", 1).expect_unsupported(12, "noop_with_empty_axes needs opset 13");
}

TEST(OnnxOlderForms, SoftmaxKeepsItsMeaningWhereItUsedToFlatten) {
  EXPECT_EQ(CallOf("Softmax").list({1}).node({.opset = 12}), "x0 axis=0");
  EXPECT_EQ(CallOf("Softmax").matrix().node({.opset = 13}), "x0");
  EXPECT_EQ(CallOf("Softmax").matrix().set("axis", 0).node({.opset = 12}), "x0 axis=0");
  CallOf("Softmax")
      .input<float>(OC_FLOAT32, {1, 2}, {1, 2})
      .set("axis", 0)
      .expect_unsupported(12, "other than the last");
}

TEST(OnnxOlderForms, WhatAnOpsetCannotSayIsUnsupported) {
  CallOf("Pad").matrix().list({}).set("mode", "wrap").expect_unsupported(18, "needs opset 19");
  CallOf("Pad").matrix().list({}).omitted().list({}).expect_unsupported(17, "axes needs opset 18");
  CallOf("ReduceSum").matrix().list({-1}).expect_unsupported(10, "negative axis needs opset 11");
  CallOf("Cast").matrix().set("to", "float8_e5m2fnuz").expect_unsupported(23, "needs opset 24");
  CallOf("Dropout")
      .matrix()
      .omitted()
      .input<uint8_t>(OC_BOOL, {}, {1})
      .expect_unsupported(11, "training_mode");
  CallOf("Pad")
      .input<double>(OC_FLOAT64, {1}, {1})
      .list({1, 1})
      .input<double>(OC_FLOAT64, {}, {0.1})
      .expect_unsupported(10, "float32 cannot hold");
}

TEST(OnnxOlderForms, AnInvalidCallIsNeverMadeValid) {
  CallOf("Pad").matrix().list({0, 0, 0, 0}).matrix().expect_unsupported(10, "no scalar");
  CallOf("ReduceSum").matrix().matrix().expect_unsupported(12, "no int64 list");
}

}  // namespace
}  // namespace opconform::onnx
