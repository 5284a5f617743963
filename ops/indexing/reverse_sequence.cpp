#include "ops/indexing/indices.hpp"

namespace opconform::ops {
namespace {

size_t time_axis(const Case& call) {
  const Value* axis = find_value(call.attributes, "time_axis");
  return axis != nullptr && std::get<int64_t>(*axis) == 1 ? 1 : 0;
}

int64_t steps_in(const Case& call) { return call.inputs[0]->tensor.shape()[time_axis(call)]; }

Signature reverse_sequence_signature(const Call& call) {
  const Tensor& input = call.input(0);
  call.require(input.rank() >= 2, "C1");
  const size_t time = time_axis(call.as_case());
  const size_t batch = 1 - time;
  call.require(call.integer("time_axis") == static_cast<int64_t>(time) &&
                   call.integer("batch_axis") == static_cast<int64_t>(batch),
               "C2");
  const Integers lengths = read_list(call, 1, "C3");
  call.require(std::ssize(lengths) == input.shape()[batch], "C3");
  for (const int64_t length : lengths)
    call.require(length >= 0 && length <= input.shape()[time], "C4");
  return like_input(call);
}

void draw_reverse_sequence(Draw& draw) {
  const Shape shape = draw.data(draw.shape({.least_rank = 2})).shape();
  const int64_t time = draw.integer("time_axis", 0, 1);
  if (time == 1 || draw.present("time_axis")) draw.set("time_axis", time);
  if (time == 1 || draw.present("batch_axis")) draw.set("batch_axis", 1 - time);
  draw_indices(draw, DType::int64, {shape[static_cast<size_t>(1 - time)]},
               {.extents = {steps_in(draw.call()) + 1}, .from_either_end = false});
}

void expect_reversed(const Call& call, Outputs outputs) {
  const Tensor& input = call.input(0);
  if (input.size() == 0) return;
  const size_t time = time_axis(call.as_case());
  const Shape strides = row_major_strides(input.shape());
  const Integers lengths = call.input(1).integers();
  Copies copies(outputs[0]);
  std::array<int64_t, 2> place{};
  for (int64_t index = 0; index < input.size(); index += strides[1]) {
    const int64_t length = lengths[static_cast<size_t>(place[1 - time])];
    const int64_t ahead = place[time] < length ? length - 1 - 2 * place[time] : 0;
    copies.add(input, index + ahead * strides[time], strides[1]);
    if (++place[1] == input.shape()[1]) place = {place[0] + 1, 0};
  }
}

}  // namespace

void add_reverse_sequence(Catalog& catalog) {
  OpSpec spec = moving_op("reverse_sequence", "ReverseSequence",
                          "reverses the first steps of each sequence in a batch");
  spec.inputs = {{"input"}, {"sequence_lens"}};
  spec.attributes = {{"batch_axis", int64_t{1}}, {"time_axis", int64_t{0}}};
  spec.rules = {{"C1", "input has rank 2 or more"},
                {"C2", "one of batch_axis and time_axis is 0, and the other 1",
                 [](Draw& draw) {
                   draw.set("batch_axis", draw.integer("wrong_axis", 0, 2));
                   return true;
                 }},
                {"C3", "sequence_lens has one int64 for each sequence",
                 [](Draw& draw) { return lengthen_input(draw, 1); }},
                {"C4", "no length is negative, or more than the extent of the time axis"}};
  spec.draw = draw_reverse_sequence;
  spec.repair = [](Case& call) { repair_indices(*call.inputs[1], {steps_in(call) + 1}, false); };
  spec.signature = reverse_sequence_signature;
  spec.reference = expect_reversed;
  catalog.add(std::move(spec));
}

}  // namespace opconform::ops
