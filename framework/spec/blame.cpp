#include "framework/spec/blame.hpp"

#include <fmt/format.h>

#include <csignal>
#include <system_error>
#include <utility>

#include "framework/core/errors.hpp"
#include "framework/spec/call.hpp"

namespace opconform::spec {
namespace {

thread_local const OpSpec* at_work = nullptr;

/// So that a handler can still name a spec that has used up this thread's stack.
class SignalStack {
 public:
  SignalStack() {
    stack_t present{};
    sigaltstack(nullptr, &present);
    if ((present.ss_flags & SS_DISABLE) == 0) return;
    memory_.resize(size_t{1} << 16);
    const stack_t own{.ss_sp = memory_.data(), .ss_size = memory_.size()};
    sigaltstack(&own, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    const stack_t none{.ss_flags = SS_DISABLE};
    if (!memory_.empty()) sigaltstack(&none, nullptr);
  }

 private:
  std::vector<std::byte> memory_;
};

class AtWork {
 public:
  explicit AtWork(const OpSpec& spec) : outer_(std::exchange(at_work, &spec)) {}
  AtWork(const AtWork&) = delete;
  AtWork& operator=(const AtWork&) = delete;
  ~AtWork() { at_work = outer_; }

 private:
  const OpSpec* outer_;
};

struct Blamed : SpecError {
  Blamed(const OpSpec& spec, std::string_view cause)
      : SpecError(fmt::format("the spec of {} is at fault: {}", spec.name, cause)) {}
};

}  // namespace

void blaming_spec(const OpSpec& spec, const std::function<void()>& work) {
  static thread_local const SignalStack signal_stack;
  const AtWork scope(spec);
  try {
    work();
  } catch (const Blamed&) {
    throw;
  } catch (const InputError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::system_error&) {
    throw;
  } catch (const std::bad_variant_access&) {
    throw Blamed(spec, "it reads an attribute as another type than it declares");
  } catch (const std::exception& error) {
    throw Blamed(spec, error.what());
  } catch (const BrokenRule& broken) {
    throw Blamed(spec, fmt::format("it requires rule {} outside its signature", broken.rule.id));
  } catch (const generators::Rejected&) {
    throw Blamed(spec, "it rejects a call outside its generator");
  }
}

const OpSpec* spec_at_work() { return at_work; }

}  // namespace opconform::spec
