// One right spec of a copy, and others that each make one mistake in it.
#include <csignal>

#include "ops/vocabulary.hpp"

using namespace opconform;
using namespace opconform::ops;

namespace {

OpSpec copy_named(const char* name) {
  OpSpec spec = other_op(name, "its summary", "a copy", {DType::float32});
  spec.inputs = {{"x"}};
  spec.attributes = {{"unused", 1.0}, {"mode", "plain", {"plain"}}};
  spec.rules = {{"C1", "x has an axis"}};
  spec.draw = [](Draw& draw) { draw.data(draw.shape({.least_rank = 1})); };
  spec.signature = [](const Call& call) {
    call.require(call.input(0).rank() > 0, "C1");
    return like_input(call);
  };
  spec.reference = [](const Call& call, Outputs outputs) {
    outputs[0].expect_copy(0, call.input(0), 0, outputs[0].size());
  };
  return spec;
}

void add_generators(Catalog& catalog) {
  const auto add = [&](const char* name, void (*draw)(Draw&)) {
    OpSpec spec = copy_named(name);
    spec.draw = draw;
    catalog.add(std::move(spec));
  };
  add("breaks_rule", [](Draw& draw) { draw.data({}); });
  add("rejects_draws", [](Draw& draw) {
    if (!draw.random().chance(0.001)) throw generators::Rejected();
    draw.data({2});
  });
  add("omits_input", [](Draw&) {});
  add("extra_input", [](Draw& draw) {
    draw.data({2});
    draw.data({2});
  });
  add("wrong_role", [](Draw& draw) { draw.parameter(Tensor(draw.dtype(), {2})); });
  add("wrong_dtype", [](Draw& draw) { draw.data(DType::int8, {2}); });
  add("misspells_attribute", [](Draw& draw) {
    draw.data({2});
    draw.set("unsued", 2.0);
  });
  add("mistypes_attribute", [](Draw& draw) {
    draw.data({2});
    draw.set("unused", int64_t{2});
  });
  add("invents_choice", [](Draw& draw) {
    draw.data({2});
    draw.set("mode", "fancy");
  });
}

void add_signatures(Catalog& catalog) {
  const auto add = [&](const char* name, Signature (*signature)(const Call&)) {
    OpSpec spec = copy_named(name);
    spec.signature = signature;
    catalog.add(std::move(spec));
  };
  add("no_output", [](const Call&) { return Signature(); });
  add("negative_extent", [](const Call&) { return Signature{{{DType::float32, {-1}}}}; });
  add("undeclared_rule", [](const Call& call) {
    call.require(false, "C9");
    return like_input(call);
  });
}

int recurse(const volatile int* above) {
  const volatile int here = *above;
  return here == 0 ? recurse(&here) + here : 0;
}

void add_references(Catalog& catalog) {
  const auto add = [&](const char* name, void (*reference)(const Call&, Outputs)) {
    OpSpec spec = copy_named(name);
    spec.reference = reference;
    catalog.add(std::move(spec));
  };
  add("throws", [](const Call&, Outputs) { throw std::runtime_error("not written yet"); });
  add("crashes", [](const Call&, Outputs) { std::raise(SIGSEGV); });
  add("overflows_stack", [](const Call&, Outputs) {
    const int zero = 0;
    recurse(&zero);
  });
  add("skips_elements", [](const Call&, Outputs) {});
  add("late_rule", [](const Call& call, Outputs) { call.require(false, "C1"); });
  add("misreads_attribute", [](const Call& call, Outputs) { call.integer("unused"); });
  add("accepts_nothing", [](const Call&, Outputs outputs) {
    for (int64_t i = 0; i < outputs[0].size(); ++i)
      outputs[0].expect(i, Acceptable::within_ulps(outputs[0].format(), 0.1, 0.01));
  });
}

}  // namespace

void add_mistakes(Catalog& catalog) {
  catalog.add(copy_named("right_copy"));
  add_generators(catalog);
  add_signatures(catalog);
  add_references(catalog);
}
