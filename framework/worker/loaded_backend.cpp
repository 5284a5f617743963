#include "framework/worker/loaded_backend.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "framework/worker/forking.hpp"

namespace opconform::worker {
namespace {

/// Libraries choose kernels by these, so a finding may not reproduce on a CPU without them.
std::string instruction_set() {
  utsname system{};
  uname(&system);
  std::string text = system.machine;
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) text += " sse4.2";
  if (__builtin_cpu_supports("avx")) text += " avx";
  if (__builtin_cpu_supports("avx2")) text += " avx2";
  if (__builtin_cpu_supports("fma")) text += " fma";
  if (__builtin_cpu_supports("avx512f")) text += " avx512f";
  if (__builtin_cpu_supports("avx512vnni")) text += " avx512vnni";
  if (__builtin_cpu_supports("avx512bf16")) text += " avx512bf16";
#endif
  return text;
}

LoadedBackend& owner(const oc_setup* setup) { return *static_cast<LoadedBackend*>(setup->worker); }

std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

}  // namespace

LoadedBackend::LoadedBackend(wire::Greeting greeting, const StartBackend& start)
    : greeting_(std::move(greeting)) {
  if (greeting_.version != wire::protocol_version) {
    declaration_.error = "the worker is from another build of opconform";
    return;
  }
  declaration_.instruction_set = instruction_set();
  if (start(greeting_.backend_path, make_setup()) != OC_OK && declaration_.error.empty()) {
    declaration_.error = "it failed to start and gave no reason";
  }
  if (declaration_.error.empty()) refuse_unread_options();
  declaration_.forks = greeting_.may_fork && can_fork();
}

oc_setup LoadedBackend::make_setup() {
  return {.struct_size = sizeof(oc_setup),
          .option = [](const oc_setup* setup, const char* key) { return owner(setup).option(key); },
          .identify =
              [](const oc_setup* setup, const char* name, const char* version, const char* device) {
                wire::Declaration& declaration = owner(setup).declaration_;
                declaration.name = text_or_empty(name);
                declaration.version = text_or_empty(version);
                declaration.device = text_or_empty(device);
              },
          .add_op =
              [](const oc_setup* setup, const char* op, uint64_t dtypes, uint32_t abilities,
                 oc_kernel kernel, void* state) {
                owner(setup).declaration_.ops.push_back({op, dtypes, abilities});
                owner(setup).kernels_.push_back({kernel, state});
              },
          .add_variant = [](const oc_setup* setup, const char* op, const char* name,
                            const char* values) { owner(setup).add_variant(op, name, values); },
          .allow =
              [](const oc_setup* setup, const char* allowance) {
                owner(setup).declaration_.allowances.emplace_back(allowance);
              },
          .set_memory =
              [](const oc_setup* setup, size_t alignment, size_t readable_past_end) {
                owner(setup).set_memory(alignment, readable_past_end);
              },
          .cannot_check =
              [](const oc_setup* setup, const char* kind, const char* reason) {
                owner(setup).declaration_.blind_spots.push_back({kind, text_or_empty(reason)});
              },
          .fail =
              [](const oc_setup* setup, const char* reason) {
                owner(setup).declaration_.error = text_or_empty(reason);
                return OC_FAILED;
              },
          .worker = this,
          .fork_workers = [](const oc_setup*) { allow_forking(fork); }};
}

const char* LoadedBackend::option(const char* key) {
  asked_options_.emplace(key);
  const auto found = std::ranges::find(greeting_.options, key, &wire::NamedText::name);
  return found == greeting_.options.end() ? nullptr : found->text.c_str();
}

void LoadedBackend::add_variant(const char* op, const char* name, const char* values) {
  const auto found = std::ranges::find(declaration_.ops, op, &wire::DeclaredOp::name);
  if (found == declaration_.ops.end()) {
    declaration_.error = std::string("it declares a variant of ") + op + " before that op";
  } else {
    found->variants.push_back({name, values});
  }
}

void LoadedBackend::set_memory(size_t alignment, size_t readable_past_end) {
  constexpr size_t limit = 4096;
  if (!std::has_single_bit(alignment) || alignment > limit || readable_past_end > limit) {
    declaration_.error = "set_memory() takes a power of two and a size, each at most 4096";
  }
  declaration_.alignment = alignment;
  declaration_.readable_past_end = readable_past_end;
}

void LoadedBackend::refuse_unread_options() {
  for (const wire::NamedText& given : greeting_.options) {
    if (asked_options_.contains(given.name)) continue;
    declaration_.error = "it has no option '" + given.name + "'; it takes";
    for (const std::string& key : asked_options_) declaration_.error += " " + key + "=";
    if (asked_options_.empty()) declaration_.error += " none";
    return;
  }
}

}  // namespace opconform::worker
