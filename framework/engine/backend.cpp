#include "framework/engine/backend.hpp"

#include <fmt/format.h>
#include <opconform/backend.h>

#include <filesystem>

#include "framework/core/errors.hpp"
#include "framework/core/names.hpp"
#include "framework/engine/interruption.hpp"
#include "framework/wire/codec.hpp"

namespace opconform::engine {

Backend::Backend(Launch launch, const spec::Catalog& catalog, Seconds timeout)
    : launch_(std::move(launch)), timeout_(timeout) {
  wire::Declaration declaration;
  launch_.greeting.may_fork = !launch_.attended;
  first_worker_ = start(declaration);
  if (declaration.forks) origin_ = std::move(first_worker_);
  launch_.greeting.may_fork = false;
  own_name_ = declaration.name.empty()
                  ? std::filesystem::path(launch_.greeting.backend_path).stem().string()
                  : declaration.name;
  summary_ = {.name = own_name_,
              .version = declaration.version,
              .device = declaration.device.empty() ? "cpu" : declaration.device,
              .instruction_set = declaration.instruction_set,
              .argument = launch_.argument,
              .allowances = declaration.allowances};
  adopt(declaration, catalog);
  note_missing_checks(declaration);
}

std::unique_ptr<WorkerProcess> Backend::start(wire::Declaration& declaration) const {
  auto worker = std::make_unique<WorkerProcess>(launch_.command, launch_.attended);
  wire::Channel& channel = worker->channel();
  wire::Writer write(channel.requests);
  write(launch_.greeting);
  channel.send(write.size());
  const Seconds limit = launch_.load_timeout;
  const auto [event, size] = worker->await_reply({limit}, limit, memory_limit());
  if (event == WorkerProcess::Event::replied) {
    try {
      wire::Reader(channel.replies.view(size))(declaration);
    } catch (const wire::Garbled& error) {
      declaration.error = error.what();
    }
  } else {
    const std::string end = worker->stop();
    declaration.error =
        event == WorkerProcess::Event::timed_out
            ? fmt::format("it was still loading after {} s; --load-timeout gives it longer",
                          limit.count())
            : describe_end(event, end);
    if (!worker->log().empty()) declaration.error += "\n" + worker->log();
  }
  if (!declaration.error.empty()) {
    throw InputError(
        fmt::format("cannot load the backend {}: {}", launch_.argument, declaration.error));
  }
  return worker;
}

std::string Backend::describe_end(WorkerProcess::Event event, const std::string& stop) const {
  if (event == WorkerProcess::Event::died) return "the worker " + stop;
  if (event != WorkerProcess::Event::over_memory) return wire::Garbled().what();
  return fmt::format("the worker went past its memory limit of {} MiB", memory_limit() >> 20);
}

void Backend::adopt(const wire::Declaration& declaration, const spec::Catalog& catalog) {
  for (const std::string& allowance : declaration.allowances)
    grants_.push_back(Grant::parse(allowance));
  for (uint32_t index = 0; index < declaration.ops.size(); ++index) {
    const wire::DeclaredOp& op = declaration.ops[index];
    const spec::OpSpec* spec = catalog.find(op.name);
    if (spec == nullptr) {
      summary_.unknown_ops.push_back(op.name);
      continue;
    }
    if (ops_.contains(spec)) {
      throw InputError(
          fmt::format("the backend {} declares {} twice", launch_.argument, spec->name));
    }
    OpSupport& support = ops_[spec];
    support.index = index;
    support.dtypes = op.dtypes;
    support.domain = {.layouts = {.misaligned = declaration.alignment == 1,
                                  .strided = (op.abilities & OC_STRIDED) != 0},
                      .in_place = (op.abilities & OC_IN_PLACE) != 0,
                      .validates = (op.abilities & OC_VALIDATES) != 0};
    for (const wire::NamedText& variant : op.variants) {
      support.domain.variants.push_back({variant.name, split(variant.text, ',')});
    }
  }
}

void Backend::note_missing_checks(const wire::Declaration& declaration) {
  auto& missing = summary_.checks_not_applied;
  const auto none_has = [&](uint32_t ability) {
    return std::ranges::none_of(
        declaration.ops, [&](const wire::DeclaredOp& op) { return (op.abilities & ability) != 0; });
  };
  if (none_has(OC_STRIDED)) missing["strided_inputs"] = "not declared";
  if (none_has(OC_IN_PLACE)) missing["in_place_calls"] = "not declared";
  if (none_has(OC_VALIDATES)) missing["invalid_calls"] = "not declared";
  if (declaration.alignment > 1)
    missing["misaligned_inputs"] =
        fmt::format("it asks for {}-byte alignment", declaration.alignment);
  if (const uint64_t slack = declaration.alignment - 1 + declaration.readable_past_end; slack > 0) {
    missing["reads_past_the_end"] = fmt::format("up to {} bytes are readable", slack);
  }
  for (const wire::NamedText& spot : declaration.blind_spots) missing[spot.name] = spot.text;
}

const OpSupport* Backend::support(const spec::OpSpec& spec) const {
  const auto found = ops_.find(&spec);
  return found == ops_.end() ? nullptr : &found->second;
}

Allowances Backend::allowances(const spec::OpSpec& spec, const std::vector<Grant>& added,
                               bool strict) const {
  Allowances allowances{.strict = strict};
  for (const auto* grants : {&grants_, &added}) {
    for (const Grant& grant : *grants) {
      if (spec::matches(spec, grant.ops)) grant.apply(allowances);
    }
  }
  return allowances;
}

std::unique_ptr<WorkerProcess> Backend::fresh_worker() const {
  if (interruption() != 0) throw Interrupted();
  if (origin_) return std::make_unique<WorkerProcess>(origin_.get());
  if (const std::scoped_lock lock(mutex_); first_worker_) return std::move(first_worker_);
  wire::Declaration declaration;
  return start(declaration);
}

Backends load_backends(const std::vector<Launch>& launches, const spec::Catalog& catalog,
                       Seconds timeout) {
  Backends backends;
  std::map<std::string, int> uses;
  for (const Launch& launch : launches) {
    Backend& backend = *backends.emplace_back(std::make_unique<Backend>(launch, catalog, timeout));
    if (const int use = ++uses[backend.own_name()]; use > 1) {
      backend.rename(fmt::format("{}#{}", backend.own_name(), use));
    }
  }
  return backends;
}

}  // namespace opconform::engine
