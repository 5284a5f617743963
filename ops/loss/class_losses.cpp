// Losses that pick one class for each sample.
#include "ops/reduction/exponentials.hpp"
#include "ops/reduction/tame.hpp"

namespace opconform::ops {
namespace {

Shape without_classes(Shape shape) {
  shape.erase(shape.begin() + 1);
  return shape;
}

std::optional<int64_t> ignored_label(const Case& call) {
  const Value* value = find_value(call.attributes, "ignore_index");
  return value != nullptr ? std::optional(std::get<int64_t>(*value)) : std::nullopt;
}

Signature loss_signature(const Call& call, bool from_scores) {
  const Tensor& input = call.input(0);
  const Tensor& labels = call.input(1);
  const Tensor* weights = call.optional_input(2);
  call.require(input.rank() >= 2, "C1");
  call.require((labels.dtype() == DType::int32 || labels.dtype() == DType::int64) &&
                   (weights == nullptr || weights->dtype() == input.dtype()),
               "C2");
  call.require(labels.shape() == without_classes(input.shape()), "C3");
  const int64_t classes = input.shape()[1];
  call.require(weights == nullptr || weights->shape() == Shape{classes}, "C4");
  const std::optional<int64_t> ignored = ignored_label(call.as_case());
  for (const int64_t label : labels.integers())
    call.require((label >= 0 && label < classes) || label == ignored, "C5");
  Signature signature{
      {{input.dtype(), call.text("reduction") == "none" ? labels.shape() : Shape()}}};
  if (from_scores && call.output_count() > 1) signature.outputs.push_back(input.type());
  if (classes == 0) signature.standing = Standing::unsettled;
  return signature;
}

template <class Real>
void expect_losses(const Call& call, Outputs outputs, bool from_scores) {
  using Term = oracles::Interval<Real>;
  const Tensor& input = call.input(0);
  const Tensor* weights = call.optional_input(2);
  const oracles::Formula<Real> math(input.dtype(), call.allowances());
  const std::optional<int64_t> ignored = ignored_label(call.as_case());
  const Rows rows(input.shape(), 1);
  Exponentials<Real> exponentials(input, math);
  std::vector<Term> losses;
  std::vector<Term> applied_weights;
  int64_t counted = 0;
  for (int64_t sample = 0; sample < rows.count(); ++sample) {
    const Row row = rows[sample];
    if (from_scores) exponentials.load(row);
    for (int64_t place = 0; outputs.size() > 1 && place < row.length; ++place)
      math.expect(outputs[1], row[place], exponentials.log_softmax(place));
    const auto label = static_cast<int64_t>(call.input(1).integer(sample));
    Term& loss = losses.emplace_back();
    if (label == ignored) continue;
    ++counted;
    // The log-probabilities are an output, so a kernel may round them before it uses them.
    loss = math.negate(from_scores ? math.stored(exponentials.log_softmax(label), input.dtype())
                                   : math.read(input, row[label]));
    if (weights != nullptr)
      loss = math.multiply(loss, applied_weights.emplace_back(math.read(*weights, label)));
  }
  const std::string& reduction = call.text("reduction");
  if (reduction == "none") {
    for (int64_t sample = 0; sample < rows.count(); ++sample)
      math.expect(outputs[0], sample, losses[static_cast<size_t>(sample)]);
    return;
  }
  const Term total = math.sum(losses);
  math.expect(outputs[0], 0,
              reduction == "sum"   ? total
              : weights != nullptr ? math.divide(total, math.sum(applied_weights))
                                   : math.mean(total, static_cast<Real>(counted)));
}

/// A third of the labels that are out of range become the ignored one, and the rest wrap around.
void repair_labels(Case& call) {
  Tensor& labels = call.inputs[1]->tensor;
  const int64_t classes = call.inputs[0]->tensor.shape()[1];
  const std::optional<int64_t> ignored = ignored_label(call);
  for (int64_t i = 0; i < labels.size(); ++i) {
    const auto label = static_cast<int64_t>(labels.integer(i));
    if ((label >= 0 && label < classes) || label == ignored) continue;
    labels.set_integer(
        i, ignored && label % 3 == 0 ? *ignored : (label % classes + classes) % classes);
  }
}

void draw_loss(Draw& draw, bool from_scores) {
  Shape shape = draw.shape({.least_rank = 2});
  if (shape[1] == 0) std::swap(shape[0], shape[1]);
  const int64_t classes = shape[1] = std::max<int64_t>(shape[1], 1);
  const Shape samples = without_classes(shape);
  draw.data(shape, from_scores ? DataHints{exp_thresholds, classes, true}
                               : DataHints{.terms = element_count(samples)});
  tame(draw, 0.3, -8, from_scores ? 8 : 0);
  draw.data(draw.dtype_among("label_dtype", {DType::int64, DType::int32}), samples);
  tame(draw, 0.7, -static_cast<double>(classes), static_cast<double>(classes));
  if (draw.present(from_scores ? "weights" : "weight", 0.5)) {
    draw.data({classes}, {.mostly_positive = true});
    tame(draw, 0.6, 0, 2);
  }
  if (draw.present("ignore_index", 0.5)) {
    draw.set("ignore_index", draw.integer("ignore_index", -100, classes + 255, [&] {
      return draw.random().among<int64_t>(
          {-100, -1, 0, classes - 1, classes, 255, draw.random().between(0, classes - 1)});
    }));
  }
  draw.option("reduction", {"mean", "none", "sum"});
  if (from_scores) draw.outputs(1, 2);
}

bool break_label_shape(Draw& draw) {
  break_extent(draw, 1, 0);
  repair_labels(draw.call());
  return true;
}

OpSpec loss_op(const char* name, const char* onnx_name, const char* summary, bool from_scores) {
  OpSpec spec = onnx_op(name, onnx_name, summary, dtypes::floats());
  spec.verdict =
      "Within what the formula can give when each step rounds, adding in any order, in float32 for "
      "16-bit floats. An ignored sample has no loss, whatever its input, and no weight in a mean. "
      "A "
      "mean whose weights add up to zero is unspecified.";
  spec.attributes = {{"ignore_index", int64_t{0}, {}, optional},
                     {"reduction", "mean", {"mean", "none", "sum"}}};
  spec.rules = {{"C1", "the first input has a batch axis and a class axis"},
                {"C2", "labels are int32 or int64, and weights have the first input's dtype"},
                {"C3", "there is one label for each sample", break_label_shape},
                {"C4", "there is one weight for each class",
                 [](Draw& draw) { return break_extent(draw, 2, 0); }},
                {"C5", "each label is a class or ignore_index"}};
  spec.features = {{"classes", "the extent of axis 1",
                    [](const Call& call) { return call.input(0).shape()[1]; }},
                   {"samples", "how many labels there are",
                    [](const Call& call) { return call.input(1).size(); }},
                   magnitude_feature()};
  spec.draw = [from_scores](Draw& draw) { draw_loss(draw, from_scores); };
  spec.repair = repair_labels;
  spec.signature = [from_scores](const Call& call) { return loss_signature(call, from_scores); };
  spec.reference = [from_scores](const Call& call, Outputs outputs) {
    oracles::with_wider_type(
        outputs[0].dtype(), [&]<class Real>() { expect_losses<Real>(call, outputs, from_scores); });
  };
  return spec;
}

}  // namespace

void add_class_losses(Catalog& catalog) {
  OpSpec nll = loss_op("nll_loss", "NegativeLogLikelihoodLoss",
                       "the negated log-probability of each sample's class", false);
  nll.inputs = {{"input"}, {"target"}, {"weight", Role::data, true}};
  catalog.add(std::move(nll));

  OpSpec entropy = loss_op("cross_entropy", "SoftmaxCrossEntropyLoss",
                           "nll_loss of the log_softmax of scores", true);
  entropy.inputs = {{"scores"}, {"labels"}, {"weights", Role::data, true}};
  entropy.tolerates = {not_additive};
  catalog.add(std::move(entropy));
}

}  // namespace opconform::ops
