#include "framework/spec/case_gen.hpp"

#include <memory>
#include <ostream>

#include "framework/core/text.hpp"
#include "framework/spec/case_source.hpp"
#include "generators/shrink/passes.hpp"
#include "generators/shrink/simplicity.hpp"
#include "generators/shrink/transplant.hpp"

namespace opconform {

void showValue(const Case& call, std::ostream& stream) {
  stream << call.op;
  for (const auto& input : call.inputs) {
    stream << ' '
           << (input ? to_text(input->tensor.type()) + values_text(input->tensor) : "omitted");
  }
  for (const NamedValue& entry : call.attributes)
    stream << ' ' << entry.name << '=' << to_text(entry.value);
}

namespace spec {
namespace {

using generators::Choices;
using generators::Drawn;
using generators::Transplant;
using Source = std::shared_ptr<const CaseSource>;

rc::Seq<Drawn> smaller_than(const Source& source, const Drawn& drawn) {
  std::vector<std::pair<Choices, Transplant>> edits;
  for (const generators::Pass pass : generators::quick_passes()) {
    for (const Choices& choices : pass(drawn.choices)) {
      edits.emplace_back(choices, Transplant::crop_start);
      edits.emplace_back(choices, Transplant::crop_end);
    }
  }
  const auto size = size_of(drawn, assess(source->spec(), drawn.call).signature.outputs);
  return rc::seq::mapMaybe(
      rc::seq::fromContainer(std::move(edits)),
      [source, size, original = drawn.call](const auto& edit) -> rc::Maybe<Drawn> {
        const auto problem = source->shrink_problem(nullptr);
        auto candidate = problem.draw(
            {.replayed = &edit.first, .fills_data = false, .most_elements = size.elements});
        if (!candidate || !transplant(candidate->call, original, edit.second)) return rc::Nothing;
        problem.repair(candidate->call);
        const auto outputs = problem.admit(candidate->call);
        if (!outputs || !(size_of(*candidate, *outputs) < size)) return rc::Nothing;
        return std::move(*candidate);
      });
}

}  // namespace

rc::Gen<Case> cases_of(const OpSpec& spec, generators::Domain domain) {
  const auto source = std::make_shared<const CaseSource>(spec, std::move(domain));
  return [source](const rc::Random& random, int /*size*/) {
    rc::Random stream = random;
    const uint64_t seed = stream.next();
    auto candidate = source->fresh(seed, {.ordinal = static_cast<int64_t>(stream.next() % 2)});
    if (!candidate) throw rc::GenerationFailure("no case fits the conditions");
    return rc::shrinkable::map(rc::shrinkable::shrinkRecur(std::move(candidate->drawn),
                                                           [source](const Drawn& drawn) {
                                                             return smaller_than(source, drawn);
                                                           }),
                               [](Drawn&& drawn) { return std::move(drawn.call); });
  };
}

}  // namespace spec
}  // namespace opconform
