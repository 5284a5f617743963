// A user's test program. What GoogleTest leaves of the command line goes to register_tests.
#include "framework/gtest/properties.hpp"

namespace conform = opconform::gtest;

RC_GTEST_PROP(Own, NegDropsItsTail, ()) {
  const opconform::Case call = *conform::cases("neg", "float32", {"rank=1", "values=1..9"});
  const opconform::Tensor& x = call.inputs.at(0).value().tensor;
  std::vector<opconform::Tensor> y = conform::blank_outputs(call);
  const int64_t end = x.size() < 4 ? x.size() : x.size() / 4 * 4;
  for (int64_t i = 0; i < end; ++i) y[0].set_real(i, -x.real(i));
  RC_ASSERT(conform::objection(call, y) == "");
}

TEST(Own, EveryOpCanBeDrawn) {
  for (const opconform::spec::OpSpec* op : conform::builtin_ops().all())
    EXPECT_EQ(conform::cases(op->name, name(op->dtypes[0]))(rc::Random(), 100).value().op,
              op->name);
}

TEST(Own, MistakesAreTold) {
  EXPECT_THROW(conform::cases("exp", "int8"), std::runtime_error);
  EXPECT_THROW(conform::cases("exp", "float32", {"mode=wrap"}), std::runtime_error);
}

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  conform::register_tests({argv + 1, argv + argc});
  return RUN_ALL_TESTS();
}
