#include "framework/engine/worker_executor.hpp"

#include <fmt/format.h>

#include "framework/core/text.hpp"
#include "framework/engine/case_size.hpp"
#include "framework/wire/codec.hpp"

namespace opconform::engine {
namespace {

using Event = WorkerProcess::Event;

/// For the worker's own copying, which for the largest tensors outlasts a short timeout.
constexpr Seconds least_handling_time{120};

void view_values(const NamedValues& values, std::vector<wire::AttributeView>& views) {
  views.clear();
  for (const auto& [name, value] : values) {
    wire::AttributeView& view = views.emplace_back(name, static_cast<int32_t>(value.index()));
    if (const auto* number = std::get_if<int64_t>(&value)) view.ints = {number, 1};
    if (const auto* number = std::get_if<double>(&value)) view.floats = {number, 1};
    if (const auto* text = std::get_if<std::string>(&value)) view.text = *text;
    if (const auto* list = std::get_if<std::vector<int64_t>>(&value)) view.ints = *list;
    if (const auto* list = std::get_if<std::vector<double>>(&value)) view.floats = *list;
  }
}

int64_t largest_tensor(const Request& request) {
  int64_t elements = 0;
  for (const auto& input : request.call.inputs)
    elements = std::max(elements, input ? input->tensor.size() : 0);
  for (const TensorType& output : request.signature.outputs)
    elements = std::max(elements, element_count(output.shape));
  return elements;
}

Reply failed(Kind kind, std::string message, bool ended_worker = false) {
  return {.status = Reply::Status::failed,
          .failure = {kind, std::move(message)},
          .ended_worker = ended_worker};
}

Reply read_outputs(const wire::Result& result) {
  Reply reply{.message = std::string(result.message)};
  for (const wire::TensorView& view : result.outputs) {
    if (!is_dtype(view.dtype)) {
      return failed(Kind::wrong_shape, fmt::format("output {} is missing", reply.outputs.size()));
    }
    TensorType type{static_cast<DType>(view.dtype), Shape(view.shape.begin(), view.shape.end())};
    const bool possible =
        std::ranges::all_of(type.shape, [](int64_t extent) { return extent >= 0; }) &&
        Int128{element_count(type.shape)} * info(type.dtype).size == std::ssize(view.bytes);
    if (!possible) {
      return failed(Kind::wrong_shape,
                    fmt::format("output {} is {}", reply.outputs.size(), to_text(type)));
    }
    reply.outputs.emplace_back(type.dtype, std::move(type.shape), view.bytes);
  }
  return reply;
}

Reply complaint(Kind kind, std::string_view text) {
  const size_t headline = std::min(text.find('\n'), text.size());
  Reply reply = failed(kind, fmt::format("the checker says: {}", text.substr(0, headline)), true);
  reply.failure.log = text.substr(std::min(headline + 1, text.size()));
  return reply;
}

Reply decode(const wire::Result& result) {
  switch (result.status) {
    case wire::Status::ok:
      return read_outputs(result);
    case wire::Status::unsupported:
      return {.status = Reply::Status::unsupported, .message = std::string(result.message)};
    case wire::Status::refused:
      return {.status = Reply::Status::refused, .message = std::string(result.message)};
    case wire::Status::failed:
      return failed(Kind::crash, fmt::format("the backend broke down: {}", result.message), true);
    case wire::Status::out_of_bounds:
      return failed(Kind::out_of_bounds, std::string(result.message));
    case wire::Status::input_modified:
      return failed(Kind::input_modified, std::string(result.message));
    case wire::Status::stray_access:
      return complaint(Kind::out_of_bounds, result.message);
    case wire::Status::race_or_garbage:
      return complaint(Kind::nondeterministic, result.message);
    case wire::Status::other_complaint:
      return complaint(Kind::crash, result.message);
  }
  throw wire::Garbled();
}

}  // namespace

void WorkerExecutor::encode(const Request& request) {
  call_.op = op_->index;
  call_.guard_start = request.call.guard_start;
  call_.in_place = request.call.in_place;
  call_.poison = request.poison;
  call_.inputs.clear();
  for (const auto& input : request.call.inputs) {
    wire::TensorView& view = call_.inputs.emplace_back();
    if (!input) continue;
    view = {static_cast<int32_t>(input->tensor.dtype()), input->layout.misaligned,
            input->tensor.shape(), input->layout.strides, input->tensor.bytes()};
  }
  call_.expected.clear();
  for (const TensorType& output : request.signature.outputs) {
    call_.expected.push_back({.dtype = static_cast<int32_t>(output.dtype), .shape = output.shape});
  }
  view_values(request.call.attributes, call_.attributes);
  view_values(request.call.variant, call_.variants);
}

TimeLimit WorkerExecutor::short_limit(uint64_t slowest_nanoseconds) const {
  const Seconds ample = 20 * std::chrono::duration<double, std::nano>(slowest_nanoseconds);
  return {std::min(backend_.timeout(), std::max(ample, Seconds{1})),
          std::max(ample, Seconds{0.03})};
}

Reply WorkerExecutor::bury(Event event, const std::string& stop) {
  const auto& guard_fault = worker_->channel().progress().guard_fault;
  Reply reply = failed(Kind::crash, backend_.describe_end(event, stop), true);
  if (event == Event::timed_out) {
    op_->has_hung = true;
    reply.failure = {Kind::hang, fmt::format("no answer within {} s", backend_.timeout().count())};
  } else if (event == Event::died && guard_fault[0] != '\0') {
    reply.failure = {Kind::out_of_bounds,
                     std::string(guard_fault.begin(), std::ranges::find(guard_fault, '\0'))};
  }
  reply.failure.log = worker_->log();
  worker_.reset();
  return reply;
}

bool WorkerExecutor::read_replies(uint64_t size, std::span<const Request> requests,
                                  std::atomic<uint64_t>& slowest, std::vector<Reply>& replies) {
  replies.reserve(requests.size());
  try {
    wire::Reader read(worker_->channel().replies.view(size));
    while (!read.finished() && replies.size() < requests.size()) {
      read(result_);
      if (result_.as_before && !requests[replies.size()].again) throw wire::Garbled();
      replies.push_back(result_.as_before ? Reply{.as_before = true} : decode(result_));
      backend_time_ += std::chrono::duration<double, std::nano>(result_.kernel_nanoseconds);
      const uint64_t counted = std::min(result_.kernel_nanoseconds, most_counted_);
      if (counted > slowest) slowest = counted;
    }
    return true;
  } catch (const wire::Garbled&) {
    result_ = {};
    return false;
  }
}

/// For harm that any call of a batch may have done: they are made again, one at a time. If none
/// does it alone, the last takes the blame, so that the harm is not lost.
std::vector<Reply> WorkerExecutor::find_culprit(std::span<const Request> requests, Reply death) {
  std::vector<Reply> replies;
  for (Request request : requests) {
    request.again = false;
    if (replies.emplace_back(std::move(run({&request, 1})[0])).ended_worker) return replies;
  }
  worker_.reset();
  replies.back() = std::move(death);
  return replies;
}

std::vector<Reply> WorkerExecutor::run(std::span<const Request> requests) {
  if (!spoils_) return run_batch(requests);
  auto last =
      std::ranges::find_if(requests, [&](const Request& each) { return spoils_(each.call); });
  if (last == requests.end()) return run_batch(requests);
  if (last + 1 != requests.end() && last[1].again) ++last;
  std::vector<Reply> replies = run_batch({requests.begin(), last + 1});
  worker_.reset();
  return replies;
}

std::vector<Reply> WorkerExecutor::run_batch(std::span<const Request> requests) {
  if (!worker_) worker_ = backend_.fresh_worker();
  wire::Channel& channel = worker_->channel();
  wire::Writer write(channel.requests);
  for (const Request& request : requests) {
    if (!request.again) encode(request);
    request.again ? write(wire::Call{.poison = request.poison, .again = true}) : write(call_);
  }
  channel.progress().reply_bytes = 0;
  channel.send(write.size());
  int64_t elements = 0;
  for (const Request& request : requests) elements = std::max(elements, largest_tensor(request));
  std::atomic<uint64_t>& slowest = op_->slowest_nanoseconds[elements > batch_elements ? 1 : 0];
  const bool hasty = requests[0].hasty && op_->has_hung;
  const auto [event, size] = worker_->await_reply(
      hasty ? short_limit(slowest) : TimeLimit{backend_.timeout()},
      std::max(backend_.timeout(), least_handling_time), backend_.memory_limit());
  const std::string stop = event == Event::replied ? "" : worker_->stop();

  std::vector<Reply> replies;
  const bool readable =
      read_replies(event == Event::replied ? size : channel.progress().reply_bytes.load(), requests,
                   slowest, replies);
  if (readable && !replies.empty() && replies.back().ended_worker) {
    worker_.reset();
    return replies;
  }
  const bool all_answered = replies.size() == requests.size();
  if (all_answered && (event == Event::replied || event == Event::timed_out)) {
    if (event == Event::timed_out) worker_.reset();
    return replies;
  }
  const bool garbled = !readable || event == Event::garbled || event == Event::replied;
  Reply death = bury(garbled ? Event::garbled : event, stop);
  if (requests.size() > 1 && (garbled || (all_answered && event == Event::died)))
    return find_culprit(requests, std::move(death));
  if (all_answered) replies.pop_back();
  death.cut_short = hasty && death.failure.kind == Kind::hang;
  replies.push_back(std::move(death));
  return replies;
}

}  // namespace opconform::engine
