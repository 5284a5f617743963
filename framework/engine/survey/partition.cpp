#include "framework/engine/survey/partition.hpp"

#include <numeric>

#include "framework/engine/region_union.hpp"
#include "framework/engine/survey/climb.hpp"
#include "framework/engine/survey/vocabulary.hpp"

namespace opconform::engine {
namespace {

/// What one more region costs, in bits, besides its conditions.
constexpr double bits_of_a_region = 24;

/// The bits that it takes to say which calls inside a region fail. Variations of one call are
/// far from independent, so they count half, and many failures count no more than a few dozen.
double description_length(const Contents& contents) {
  const double calls = contents.failures + contents.passes;
  const auto bits_for = [&](double some) { return some > 0 ? some * std::log2(calls / some) : 0; };
  const double weight = std::min(0.5, 16 / contents.failures);
  return weight * (bits_for(contents.failures) + bits_for(contents.passes)) + contents.bits;
}

struct Piece {
  Part part;
  RowSet owned;  ///< The failures that it must go on covering.
  double cost = 0;
  size_t fringe_of = 0;  ///< If it has no anchor: the one whose stray it was made for.
};

class Partitioner {
 public:
  Partitioner(Evidence& evidence, const PartitionProblem& problem)
      : evidence_(evidence),
        problem_(problem),
        open_(problem.failing),
        left_(problem.anchors.size()) {
    std::iota(left_.begin(), left_.end(), 0);
  }

  std::vector<Part> run() {
    // The largest first, so that a small cause is not tempted to take in a large neighbour.
    while (const std::optional<Conditions> solid = largest_solid_region()) claim(*solid);
    for (const size_t place : std::vector(left_)) {
      if (std::ranges::count(left_, place) > 0) claim(problem_.anchors[place].region);
    }
    for (size_t place = 0; place < problem_.anchors.size(); ++place) claim_stray(place);
    for (Piece& piece : pieces_) piece = refitted(piece);
    for (size_t before = 0; before != pieces_.size();) {
      before = pieces_.size();
      join_pieces();
    }
    std::vector<Part> parts;
    for (const Piece& piece : pieces_) {
      if (!piece.part.anchors.empty()) parts.push_back(piece.part);
    }
    for (const Piece& piece : pieces_) {
      if (!piece.part.anchors.empty()) continue;
      std::ranges::find_if(parts, [&](const Part& part) {
        return std::ranges::count(part.anchors, piece.fringe_of) > 0;
      })->fringes.push_back(piece.part.region);
    }
    return parts;
  }

 private:
  /// The region around an anchor that has most failures, if each pass counts as three against it.
  Climbed grown(const Anchor& anchor) {
    Goal goal{RowSet(evidence_.size()), open_, problem_.passing};
    goal.required.insert(anchor.row);
    const auto from = [&](const Conditions& start, double weight_of_a_pass) {
      goal.cost = [&](const Contents& contents) {
        return weight_of_a_pass * contents.passes - contents.failures + 0.4 * contents.bits;
      };
      return climb(evidence_, start, problem_.vocabulary, goal);
    };
    // While passes are cheap, the first conditions are those that lose no failure.
    Climbed afresh = from(from(from({}, 0.05).conditions, 0.5).conditions, 3);
    Climbed own = from(anchor.region, 3);
    return afresh.cost < own.cost ? afresh : own;
  }

  std::optional<Conditions> largest_solid_region() {
    if (!problem_.may_be_solid) return std::nullopt;
    std::optional<Climbed> best;
    RowSet explored(evidence_.size());
    for (const size_t place : left_) {
      const Anchor& anchor = problem_.anchors[place];
      if (explored.has(anchor.row)) continue;
      Climbed region = grown(anchor);
      const auto [failures, passes, bits] = region.contents;
      if (failures < 8 || failures < 4 * passes) continue;
      explored = explored | evidence_.meeting(region.conditions);
      if (!best || region.cost < best->cost) best = std::move(region);
    }
    return best ? std::optional(best->conditions) : std::nullopt;
  }

  /// Makes a piece of the anchors and the failures inside a region that no other has.
  void claim(const Conditions& region) {
    const RowSet inside = evidence_.meeting(region);
    Piece piece{{region}, open_ & inside};
    open_ = open_ - inside;
    std::erase_if(left_, [&](size_t place) {
      const size_t row = problem_.anchors[place].row;
      if (!inside.has(row)) return false;
      piece.part.anchors.push_back(place);
      piece.owned.insert(row);
      return true;
    });
    if (!piece.part.anchors.empty()) pieces_.push_back(std::move(piece));
  }

  /// Without this, a solid region would shed the same fringe each time that it is fitted.
  void claim_stray(size_t place) {
    const Anchor& anchor = problem_.anchors[place];
    if (!anchor.stray || !open_.has(*anchor.stray)) return;
    Conditions region = anchor.region;
    std::erase_if(
        region, [&](const Condition& each) { return !evidence_.meeting(each).has(*anchor.stray); });
    Piece piece = refitted(
        {.part = {region}, .owned = open_ & evidence_.meeting(region), .fringe_of = place});
    // It may have had a cause of its own, and lost that as it shrank.
    constexpr double most_toll = 12;
    const int64_t passes = problem_.passing.count_in(evidence_.meeting(piece.part.region));
    if (passes > piece.owned.count() && problem_.toll * static_cast<double>(passes) > most_toll)
      return;
    open_ = open_ - piece.owned;
    pieces_.push_back(std::move(piece));
  }

  /// With the region that describes its failures most briefly.
  Piece refitted(Piece piece) {
    Climbed best =
        climb(evidence_, piece.part.region, problem_.vocabulary,
              {piece.owned, piece.owned, problem_.passing, description_length, problem_.toll});
    piece.part.region = std::move(best.conditions);
    piece.cost = best.cost + bits_of_a_region;
    return piece;
  }

  bool differ_in_mode(const Conditions& left, const Conditions& right) const {
    return std::ranges::any_of(problem_.modes, [&](const std::string& mode) {
      const Condition* one = find_condition(left, mode);
      const Condition* other = find_condition(right, mode);
      return one != nullptr && other != nullptr && stem_of(one->text) != stem_of(other->text);
    });
  }

  Piece joined(const Piece& left, const Piece& right) {
    Piece both{.part = left.part, .owned = left.owned | right.owned, .fringe_of = left.fringe_of};
    both.part.anchors.insert(both.part.anchors.end(), right.part.anchors.begin(),
                             right.part.anchors.end());
    Conditions& region = both.part.region = common_ground(left.part.region, right.part.region);
    for (const Piece* piece : {&left, &right}) {
      for (const Condition& condition : piece->part.region) {
        if (find_condition(region, condition.feature) == nullptr) region.push_back(condition);
      }
    }
    return refitted(std::move(both));
  }

  /// Joins each piece to the earlier one with which it saves most.
  void join_pieces() {
    std::vector<Piece> kept;
    for (Piece& piece : pieces_) {
      Piece* host = nullptr;
      Piece best;
      double best_saving = 0;
      for (Piece& other : kept) {
        if (differ_in_mode(other.part.region, piece.part.region)) continue;
        Piece both = joined(other, piece);
        const double saving = other.cost + piece.cost - both.cost;
        if (saving <= best_saving) continue;
        std::tie(host, best, best_saving) = std::tuple(&other, std::move(both), saving);
      }
      if (host != nullptr)
        *host = std::move(best);
      else
        kept.push_back(std::move(piece));
    }
    pieces_ = std::move(kept);
  }

  Evidence& evidence_;
  const PartitionProblem& problem_;
  RowSet open_;               ///< The failures that no piece has.
  std::vector<size_t> left_;  ///< Likewise the anchors.
  std::vector<Piece> pieces_;
};

}  // namespace

std::vector<Part> partition(Evidence& evidence, const PartitionProblem& problem) {
  return Partitioner(evidence, problem).run();
}

}  // namespace opconform::engine
