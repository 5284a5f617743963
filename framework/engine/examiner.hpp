#pragma once

#include "framework/engine/verdict.hpp"

namespace opconform::engine {

struct Exam {
  const Case& call;
  const spec::Assessment& assessment;
  bool repeat;  ///< Run it twice even if it passes. One with wrong values always is.
};

/// Puts cases of one op through every check.
class Examiner {
 public:
  /// `hasty` is as in Request.
  Examiner(Executor& executor, const spec::OpSpec& spec, const Allowances& allowances,
           bool hasty = false)
      : executor_(executor), spec_(spec), allowances_(allowances), hasty_(hasty) {}

  /// Verdicts in order, for at least the first. It stops after one that ends the worker.
  std::vector<Verdict> examine(std::span<const Exam> exams);
  Verdict examine(const Case& call, const spec::Assessment& assessment, bool repeat = true);

  /// In elements, of all the calls that statistics have made beyond the cases themselves.
  int64_t further_work() const { return further_work_; }

 private:
  spec::Call view(const Case& call) const { return {spec_, call, allowances_}; }
  bool runs_twice(const Exam& exam) const;
  void compare_repeat(const Exam& exam, const Reply& first, const Reply& second,
                      Verdict& verdict) const;
  /// `spare`, if not null, is a second reply to the same call, which has passed too.
  void test_statistics(const Exam& exam, const Reply& reply, Reply* spare, Verdict& verdict);

  Executor& executor_;
  const spec::OpSpec& spec_;
  Allowances allowances_;
  bool hasty_;
  int64_t further_work_ = 0;
};

}  // namespace opconform::engine
