#include "ops/contraction/equation.hpp"

#include <map>

namespace opconform::ops {
namespace {

constexpr std::string_view ellipsis = "...";

/// A letter, or for an axis of the ellipsis its negative place from the end. In this order an
/// implicit output has them.
using Label = int;

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

struct Term {
  Term(const Call& call, std::string text) : letters(std::move(text)), gap(letters.find(ellipsis)) {
    if (has_ellipsis()) letters.erase(gap, ellipsis.size());
    call.require(
        std::ranges::all_of(letters, [](char c) { return is_upper(c) || (c >= 'a' && c <= 'z'); }),
        "C2");
  }

  bool has_ellipsis() const { return gap != std::string::npos; }
  std::vector<Label> labels(int elided_axes) const {
    std::vector<Label> all(letters.begin(), letters.end());
    for (int label = -1; has_ellipsis() && label >= -elided_axes; --label)
      all.insert(all.begin() + static_cast<int64_t>(gap), label);
    return all;
  }

  std::string letters;
  size_t gap;
};

struct Sighting {
  Subscript subscript;
  int count = 0;
  int ones = 0;  ///< How often with an extent of 1.
};
using Sightings = std::map<Label, Sighting>;

/// Returns how many of the labels are repeats.
int sight(const Call& call, size_t operand, const std::vector<Label>& labels,
          Sightings& sightings) {
  const Shape& shape = call.input(operand).shape();
  const Shape strides = row_major_strides(shape);
  int repeats = 0;
  for (size_t axis = 0; axis < labels.size(); ++axis) {
    const auto first =
        static_cast<size_t>(std::ranges::find(labels, labels[axis]) - labels.begin());
    call.require(shape[first] == shape[axis], "C5");
    repeats += first != axis ? 1 : 0;
    Sighting& sighting = sightings[labels[axis]];
    Subscript& subscript = sighting.subscript;
    subscript.strides.resize(call.input_count());
    ++sighting.count;
    if (shape[axis] == 1) {
      ++sighting.ones;
      continue;
    }
    call.require(subscript.extent == 1 || subscript.extent == shape[axis], "C5");
    subscript.extent = shape[axis];
    subscript.strides[operand] += strides[axis];
    subscript.operands += first == axis ? 1 : 0;
  }
  return repeats;
}

std::vector<Label> implicit_output(const Sightings& sightings) {
  std::vector<Label> labels;
  for (const auto& [label, sighting] : sightings) {
    if (label < 0 || sighting.count == 1) labels.push_back(label);
  }
  return labels;
}

std::vector<std::string> terms_of(std::string_view text) {
  std::vector<std::string> terms(1);
  for (const char c : text) {
    if (c == ',')
      terms.emplace_back();
    else
      terms.back() += c;
  }
  return terms;
}

}  // namespace

Equation::Equation(const Call& call) {
  std::string text = call.text("equation");
  std::erase(text, ' ');
  const size_t arrow = text.find("->");
  is_implicit = arrow == std::string::npos;
  const std::vector<std::string> terms = terms_of(std::string_view(text).substr(0, arrow));
  call.require(terms.size() == call.input_count(), "C3");
  const auto at_least = [&](Standing least) { standing = std::max(standing, least); };
  if (std::ranges::any_of(text, is_upper) || text.empty()) at_least(Standing::unsettled);

  Sightings sightings;
  std::optional<int> elided;
  for (size_t operand = 0; operand < terms.size(); ++operand) {
    const Term term(call, terms[operand]);
    const int spare = call.input(operand).rank() - static_cast<int>(term.letters.size());
    call.require(term.has_ellipsis() ? spare >= 0 : spare == 0, "C4");
    diagonals += sight(call, operand, term.labels(spare), sightings);
    if (!term.has_ellipsis()) continue;
    if (elided.value_or(spare) != spare) has_uneven_ellipses = true;
    elided = elided_axes = std::max(elided_axes, spare);
  }
  // ONNX forbids what NumPy broadcasts, so either answer is fair, but a crash is not.
  if (has_uneven_ellipses) at_least(Standing::trapping);
  for (const auto& [label, sighting] : sightings) {
    if (sighting.subscript.extent == 1 || sighting.ones == 0) continue;
    stretched_axes += sighting.ones;
    if (label > 0) at_least(Standing::unsettled);
  }

  std::vector<Label> output = implicit_output(sightings);
  if (!is_implicit) {
    const Term term(call, text.substr(arrow + 2));
    if (term.has_ellipsis() != elided.has_value()) at_least(Standing::unsettled);
    output = term.labels(elided_axes);
  }
  for (const Label label : output) {
    auto entry = sightings.extract(label);
    call.require(!entry.empty(), "C6");
    kept.push_back(std::move(entry.mapped().subscript));
  }
  for (auto& [label, sighting] : sightings) summed.push_back(std::move(sighting.subscript));
}

Shape extents_of(const std::vector<Subscript>& subscripts) {
  Shape extents;
  for (const Subscript& subscript : subscripts) extents.push_back(subscript.extent);
  return extents;
}

Walk walk_over(const std::vector<Subscript>& subscripts, size_t operand) {
  Shape strides;
  for (const Subscript& subscript : subscripts) strides.push_back(subscript.strides[operand]);
  return {extents_of(subscripts), strides};
}

}  // namespace opconform::ops
