#include "framework/worker/call_runner.hpp"

#include <algorithm>
#include <array>
#include <cfenv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "framework/worker/process_state.hpp"

namespace opconform::worker {
namespace {

constexpr int32_t largest_rank = 64;
constexpr size_t most_outputs = 4096;
constexpr size_t longest_message = 4096;

TensorSlot& slot_at(std::deque<TensorSlot>& slots, size_t index) {
  while (slots.size() <= index) slots.emplace_back();
  return slots[index];
}

CallRunner& owner(const oc_call* call) { return *static_cast<CallRunner*>(call->worker); }

bool same_tensor(const wire::TensorView& a, const wire::TensorView& b) {
  return a.dtype == b.dtype && std::ranges::equal(a.shape, b.shape) &&
         a.bytes.size() == b.bytes.size() &&
         (a.bytes.empty() || std::memcmp(a.bytes.data(), b.bytes.data(), a.bytes.size()) == 0);
}

void describe_overrun(std::span<char> text, const char* action, const char* role, size_t index,
                      ptrdiff_t offset, size_t size) {
  std::snprintf(text.data(), text.size(), "%s byte %td of %s %zu, which has %zu bytes", action,
                offset, role, index, size);
}

}  // namespace

CallRunner::CallRunner(const LoadedBackend& backend, wire::Progress& progress)
    : backend_(backend),
      progress_(progress),
      placement_{.alignment = backend.declaration().alignment,
                 .readable_past_end = backend.declaration().readable_past_end} {}

void CallRunner::AttributeList::assign(const std::vector<wire::AttributeView>& views) {
  values.clear();
  for (const wire::AttributeView& view : views) {
    // The wire ends every text with a NUL.
    // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
    values.push_back({.struct_size = sizeof(oc_attribute),
                      .name = view.name.data(),
                      .kind = static_cast<oc_attribute_kind>(view.kind),
                      .count = static_cast<int64_t>(view.ints.size() + view.floats.size()),
                      .ints = view.ints.data(),
                      .floats = view.floats.data(),
                      .text = view.text.data()});
    // NOLINTEND(bugprone-suspicious-stringview-data-usage)
  }
  pointers.clear();
  for (const oc_attribute& value : values) pointers.push_back(&value);
}

oc_call CallRunner::prepare() {
  placement_.guard_start = call_->guard_start;
  if (!std::exchange(inputs_loaded_, false)) {
    input_pointers_.clear();
    for (const wire::TensorView& view : call_->inputs) {
      TensorSlot& slot = slot_at(inputs_, input_pointers_.size());
      input_pointers_.push_back(view.dtype == OC_NO_DTYPE ? nullptr : &slot.load(view, placement_));
    }
  }
  expected_pointers_.clear();
  for (const wire::TensorView& view : call_->expected) {
    TensorSlot& slot = slot_at(expected_, expected_pointers_.size());
    expected_pointers_.push_back(&slot.describe(view.dtype, view.shape));
  }
  attributes_.assign(call_->attributes);
  variants_.assign(call_->variants);
  return {.struct_size = sizeof(oc_call),
          .op = backend_.declaration().ops.at(call_->op).name.c_str(),
          .input_count = static_cast<int32_t>(input_pointers_.size()),
          .inputs = input_pointers_.data(),
          .attribute_count = static_cast<int32_t>(attributes_.pointers.size()),
          .attributes = attributes_.pointers.data(),
          .variant_count = static_cast<int32_t>(variants_.pointers.size()),
          .variants = variants_.pointers.data(),
          .expected_count = static_cast<int32_t>(expected_pointers_.size()),
          .expected = expected_pointers_.data(),
          .in_place = call_->in_place ? 1 : 0,
          .output = [](const oc_call* call, int32_t index, oc_dtype dtype, int32_t rank,
                       const int64_t* shape) -> void* {
            if (rank < 0 || rank > largest_rank) return owner(call).refuse_output(index);
            return owner(call).provide_output(index, dtype, {shape, static_cast<size_t>(rank)});
          },
          .explain =
              [](const oc_call* call, oc_status status, const char* reason) {
                owner(call).message_ =
                    std::string_view(reason ? reason : "").substr(0, longest_message);
                return status;
              },
          .worker = this,
          .pause_clock = [](const oc_call* call,
                            int32_t paused) { owner(call).set_in_kernel(paused == 0); }};
}

void CallRunner::set_in_kernel(bool in_kernel) {
  if (std::exchange(in_kernel_, in_kernel) != in_kernel) ++progress_.step;
}

/// A wrong shape is the judge's business. This only keeps a wild one from exhausting memory.
bool CallRunner::plausible(size_t index, std::span<const int64_t> shape) const {
  double elements = 1;
  for (const int64_t extent : shape) {
    if (extent < 0) return false;
    elements *= static_cast<double>(extent);
  }
  const int64_t expected =
      index < expected_pointers_.size() ? expected_pointers_[index]->elements : 0;
  return elements <= 2 * static_cast<double>(expected) + (1 << 24);
}

void* CallRunner::refuse_output(int32_t index) {
  impossible_output_ = true;
  // For the log of a kernel that goes on to write through the pointer.
  std::fprintf(stderr, "opconform worker: output %d got NULL, as its shape is impossible\n", index);
  return nullptr;
}

void* CallRunner::provide_output(int32_t index, oc_dtype dtype, std::span<const int64_t> shape) {
  const auto place = static_cast<size_t>(index);
  if (place >= most_outputs || oc_describe_dtype(dtype).size == 0) return nullptr;
  if (result_.outputs.size() <= place) result_.outputs.resize(place + 1);
  TensorSlot& slot = slot_at(outputs_, place);
  slot.describe(dtype, shape);
  wire::TensorView& view = result_.outputs[place];
  view = {.dtype = dtype, .shape = slot.shape()};
  if (!plausible(place, shape)) return refuse_output(index);
  const bool reuses_input = call_->in_place && place == 0 && dtype == inputs_[0].tensor().dtype &&
                            slot.tensor().elements == inputs_[0].tensor().elements;
  const auto memory =
      reuses_input ? inputs_[0].buffer().bytes() : slot.allocate(placement_, call_->poison);
  view.bytes = memory;
  return memory.data();
}

void CallRunner::for_each_buffer(auto visit) const {
  for (size_t i = 0; i < input_pointers_.size(); ++i) {
    if (input_pointers_[i] != nullptr) visit("input", i, inputs_[i].buffer());
  }
  for (size_t i = 0; i < result_.outputs.size(); ++i) {
    if (result_.outputs[i].dtype != OC_NO_DTYPE && outputs_[i].tensor().data != nullptr) {
      visit("output", i, outputs_[i].buffer());
    }
  }
}

bool CallRunner::find_overrun() {
  bool found = false;
  for_each_buffer([&](const char* role, size_t index, const GuardedBuffer& buffer) {
    const auto offset = buffer.damaged_canary();
    if (!offset) return;
    std::array<char, 128> text{};
    describe_overrun(text, "wrote", role, index, *offset, buffer.bytes().size());
    message_ = text.data();
    found = true;
  });
  return found;
}

bool CallRunner::find_modified_input() {
  for (size_t i = call_->in_place ? 1 : 0; i < input_pointers_.size(); ++i) {
    if (input_pointers_[i] == nullptr || inputs_[i].unchanged()) continue;
    message_ = "input " + std::to_string(i) + " was changed";
    return true;
  }
  return false;
}

void CallRunner::describe_guard_fault(const void* address, std::span<char> text) const {
  for_each_buffer([&](const char* role, size_t index, const GuardedBuffer& buffer) {
    if (const auto offset = buffer.guard_offset(address)) {
      describe_overrun(text, "touched", role, index, *offset, buffer.bytes().size());
    }
  });
}

const wire::Result& CallRunner::run(const wire::Call& call) {
  call_ = &call;
  result_.outputs.clear();
  message_.clear();
  impossible_output_ = false;
  const oc_call prepared = prepare();

  const int rounding = rounding_mode();
  const uint64_t forks = fork_depth();
  set_in_kernel(true);
  const auto started = std::chrono::steady_clock::now();
  const oc_status status = backend_.run(call.op, prepared);
  const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - started;
  // A child that the kernel forked has come back here too, and must not answer as a second worker.
  if (fork_depth() != forks) std::_Exit(EXIT_SUCCESS);
  set_in_kernel(false);
  const bool rounds_otherwise = rounding_mode() != rounding;
  if (rounds_otherwise) std::fesetround(rounding);

  result_.kernel_nanoseconds = static_cast<uint64_t>(elapsed.count());
  result_.status = static_cast<unsigned>(status) <= OC_INPUT_MODIFIED
                       ? static_cast<wire::Status>(status)
                       : wire::Status::failed;
  // The kernel gave up because we gave it no memory: what matters is the shape it asked for.
  if (impossible_output_ && !call.expected.empty()) result_.status = wire::Status::ok;
  if (find_overrun()) {
    result_.status = wire::Status::out_of_bounds;
  } else if (result_.status == wire::Status::ok && find_modified_input()) {
    result_.status = wire::Status::input_modified;
  } else if (result_.status == wire::Status::ok && rounds_otherwise) {
    result_.status = wire::Status::input_modified;
    message_ = "it left the caller's rounding mode changed";
  }
  if (result_.status != wire::Status::ok) result_.outputs.clear();
  result_.message = message_;
  return result_;
}

void CallRunner::run_again(const wire::Call& call, wire::Result& result) {
  uint64_t nanoseconds = 0;
  if (result.status == wire::Status::ok) {
    // They were found unchanged, but for one that the output took the place of.
    inputs_loaded_ = !call.in_place;
    nanoseconds = run(call).kernel_nanoseconds;
    if (result_.status != wire::Status::ok ||
        !std::ranges::equal(result_.outputs, result.outputs, same_tensor)) {
      result = result_;
      return;
    }
  }
  result = {.kernel_nanoseconds = nanoseconds, .as_before = true};
}

}  // namespace opconform::worker
