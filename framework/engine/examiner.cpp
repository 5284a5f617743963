#include "framework/engine/examiner.hpp"

#include <utility>

#include "framework/core/errors.hpp"
#include "framework/core/text.hpp"
#include "framework/wire/poison.hpp"

namespace opconform::engine {
namespace {

// Each is huge as a float of any width, so that adding to an output without clearing it shows.
constexpr uint8_t first_poison = 0xF7;
constexpr uint8_t second_poison = 0x6B;

constexpr size_t most_shown = 4;
constexpr int64_t few_elements = 4096;

/// A round trip to the worker takes about as long as judging this many elements.
constexpr int64_t work_of_a_call = 4000;

/// Thrown past a spec when the kernel fails on one of the further calls of its statistics.
struct SampleSpoilt {
  Case call;
  Verdict verdict;
};

bool keeps_poison(const Tensor& output, int64_t index, uint8_t poison) {
  const std::span<const std::byte> bytes = output.element(index);
  size_t offset = static_cast<size_t>(index) * bytes.size();
  for (const std::byte each : bytes) {
    if (each != wire::poison_at(poison, offset++)) return false;
  }
  return true;
}

/// Two runs that began with different poison: an element that kept it both times was never
/// written, and one that differs otherwise is not deterministic.
Verdict find_differences(const std::vector<Tensor>& first, const std::vector<Tensor>& second,
                         Kind kind) {
  Verdict verdict{Failure{kind}};
  Failure& failure = *verdict.failure;
  for (size_t output = 0; output < first.size(); ++output) {
    const Tensor& a = first[output];
    const Tensor& b = second[output];
    failure.output_elements += a.size();
    for (int64_t i = 0; i < a.size(); ++i) {
      const bool unwritten = keeps_poison(a, i, first_poison) && keeps_poison(b, i, second_poison);
      if (kind == Kind::unwritten_output ? !unwritten
                                         : std::ranges::equal(a.element(i), b.element(i)))
        continue;
      ++failure.wrong_elements;
      if (failure.mismatches.size() == most_shown) continue;
      failure.mismatches.push_back({static_cast<int>(output), coordinates(i, a.shape()),
                                    unwritten ? "a value" : element_text(a, i),
                                    unwritten ? "never written" : element_text(b, i),
                                    unwritten ? "" : "the first run's bits"});
    }
  }
  return failure.wrong_elements > 0 ? verdict : Verdict();
}

}  // namespace

void Examiner::compare_repeat(const Exam& exam, const Reply& first, const Reply& second,
                              Verdict& verdict) const {
  if (second.as_before) return;
  const bool comparable =
      second.status == Reply::Status::ok &&
      std::ranges::equal(first.outputs, second.outputs, {}, &Tensor::type, &Tensor::type);
  if (comparable && first.outputs == second.outputs) return;
  const spec::Call call = view(exam.call);
  Verdict again = judge(call, exam.assessment, second);
  const bool must_repeat =
      !allowances_.nondeterministic && (!spec_.repeatable || spec_.repeatable(call));
  // Two random draws of a narrow dtype can equal the two poisons by chance.
  const bool drawn_afresh = spec_.statistics && !must_repeat && verdict.passed();
  if (comparable && !drawn_afresh) {
    Verdict difference = find_differences(first.outputs, second.outputs, Kind::unwritten_output);
    // Wrong both times is better told as wrong.
    if (!difference.failure && must_repeat && (verdict.passed() || again.passed())) {
      difference = find_differences(first.outputs, second.outputs, Kind::nondeterministic);
    }
    if (difference.failure) {
      difference.failure->message = first.message;
      verdict = std::move(difference);
      return;
    }
  }
  if (verdict.passed() && again.failure) verdict = std::move(again);
}

void Examiner::test_statistics(const Exam& exam, const Reply& reply, Reply* spare,
                               Verdict& verdict) {
  const spec::Call call = view(exam.call);
  const auto run_another = [&](const Case& other) -> std::vector<Tensor> {
    if (spare != nullptr && spare->status == Reply::Status::ok && other == exam.call) {
      Reply& second = *std::exchange(spare, nullptr);
      if (second.as_before) return reply.outputs;
      return std::move(second.outputs);
    }
    const spec::Assessment assessment = assess(spec_, other);
    if (assessment.broken != nullptr) throw SpecError("its statistics make an invalid call");
    const Request request{other, assessment.signature, first_poison, hasty_};
    Reply answer = std::move(executor_.run({&request, 1})[0]);
    Verdict judged = judge(view(other), assessment, answer);
    if (!judged.passed() || answer.status != Reply::Status::ok)
      throw SampleSpoilt{other, std::move(judged)};
    further_work_ += work_of_a_call + answer.outputs[0].size();
    for (const Input* input : other.data_inputs()) further_work_ += input->tensor.size();
    return std::move(answer.outputs);
  };
  spec::Sample sample{call, reply.outputs, run_another};
  try {
    verdict.failure = spec_.statistics(sample);
    verdict.histogram = std::move(sample.histogram);
  } catch (SampleSpoilt& spoilt) {
    verdict = std::move(spoilt.verdict);
    if (!verdict.failure) return;
    // The wrong elements are those of the other call.
    for (oracles::WrongElement& element : verdict.wrong) element.index = -1;
    std::string& message = verdict.failure->message;
    message += (message.empty() ? "in the further call " : "; in the further call ") +
               describe_call(spec_, spoilt.call);
  }
}

/// A call of a random op that need not repeat itself gets a second anyway, for its statistics.
bool Examiner::runs_twice(const Exam& exam) const {
  if (!spec_.reference || exam.assessment.needs_validation()) return false;
  return exam.repeat ||
         (spec_.statistics && spec_.repeatable && !spec_.repeatable(view(exam.call)));
}

std::vector<Verdict> Examiner::examine(std::span<const Exam> exams) {
  std::vector<Request> requests;
  requests.reserve(2 * exams.size());
  for (const Exam& exam : exams) {
    requests.push_back({exam.call, exam.assessment.signature, first_poison, hasty_});
    if (runs_twice(exam))
      requests.push_back({exam.call, exam.assessment.signature, second_poison, hasty_, true});
  }
  std::vector<Reply> replies = executor_.run(requests);

  struct Runs {
    const Reply* first;
    Reply* second;
  };
  std::vector<Runs> runs;
  std::vector<Verdict> verdicts;
  runs.reserve(exams.size());
  verdicts.reserve(exams.size());
  std::vector<size_t> repeated_late;
  std::vector<Request> late_requests;
  for (size_t next = 0; next < replies.size(); ++next) {
    const Exam& exam = exams[verdicts.size()];
    const Reply& first = replies[next];
    const bool planned = next + 1 < requests.size() && requests[next + 1].again;
    Reply* second = planned && ++next < replies.size() ? &replies[next] : nullptr;
    runs.push_back({&first, second});
    Verdict& verdict = verdicts.emplace_back(judge(view(exam.call), exam.assessment, first));
    const bool has_values =
        first.status == Reply::Status::ok && spec_.reference && !exam.assessment.needs_validation();
    const bool wrong_values =
        verdict.failed_as(Kind::wrong_value) || verdict.failed_as(Kind::inaccurate);
    if (!has_values || !(wrong_values || (planned && verdict.passed()))) continue;
    if (second != nullptr) {
      compare_repeat(exam, first, *second, verdict);
    } else {
      repeated_late.push_back(verdicts.size() - 1);
      late_requests.push_back({exam.call, exam.assessment.signature, second_poison, hasty_});
    }
  }
  for (size_t done = 0; done < repeated_late.size();) {
    for (const Reply& second : executor_.run(std::span(late_requests).subspan(done))) {
      const size_t i = repeated_late[done++];
      compare_repeat(exams[i], *runs[i].first, second, verdicts[i]);
    }
  }
  for (size_t i = 0; spec_.statistics && i < runs.size(); ++i) {
    if (verdicts[i].passed() && runs[i].first->status == Reply::Status::ok)
      test_statistics(exams[i], *runs[i].first, runs[i].second, verdicts[i]);
  }
  return verdicts;
}

Verdict Examiner::examine(const Case& call, const spec::Assessment& assessment, bool repeat) {
  const Exam exam{call, assessment, repeat};
  // Two draws of a few elements often agree even if the seed is ignored.
  const auto& outputs = assessment.signature.outputs;
  const bool few_draws =
      spec_.statistics && !outputs.empty() && element_count(outputs[0].shape) <= few_elements;
  for (int tries = repeat && few_draws ? 16 : 1;; --tries) {
    Verdict verdict = std::move(examine({&exam, 1})[0]);
    if (!verdict.passed() || tries == 1) return verdict;
  }
}

}  // namespace opconform::engine
