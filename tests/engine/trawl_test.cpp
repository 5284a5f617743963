#include <gmock/gmock.h>

#include "framework/engine/steering.hpp"
#include "framework/engine/survey/edge_walk.hpp"
#include "framework/engine/survey/trawl_length.hpp"
#include "tests/support/specs.hpp"

namespace opconform {
namespace {

using enum DType;
using testing::catalog;

bool lies_in(const Conditions& region, const Case& call) {
  const spec::OpSpec& spec = catalog().named(call.op);
  return engine::contains(region, spec::Call(spec, call), assess(spec, call));
}

TEST(EdgeWalk, EndsJustPastTheBoundFarMoreOftenThanAFreshDraw) {
  const spec::CaseSource source(catalog().named("max_pool"), {.dtype = float32});
  const Condition mode = Condition::parse("auto_pad", "SAME_LOWER");
  const Conditions region{mode, Condition::parse("padding", "..-4")};
  const Conditions just_past{mode, Condition::parse("padding", "-3..-2")};
  constexpr int draws = 3000;
  Random random(1);
  int fresh = 0;
  int walks = 0;
  int walked = 0;
  for (int number = 0; number < draws; ++number) {
    const generators::Drawn drawn = source.fresh(random.bits(), {}).value().drawn;
    fresh += lies_in(just_past, drawn.call) ? 1 : 0;
    if (!lies_in(region, drawn.call)) continue;
    for (int again = 0; again < 40; ++again, ++walks) {
      const auto end = engine::walk_to_an_edge(source, region, drawn.choices, 8192, random);
      EXPECT_TRUE(!end || lies_in({mode}, end->call));
      walked += end && lies_in(just_past, end->call) ? 1 : 0;
    }
  }
  ASSERT_GT(walks, 10);
  EXPECT_GT(walked * draws, 10 * fresh * walks) << walked << " of " << walks << ", " << fresh;
}

TEST(EdgeWalk, GivesNothingForARegionWithNoBound) {
  const spec::CaseSource source(catalog().named("neg"), {.dtype = float32});
  Random random(1);
  const Conditions region{Condition::parse("dtype", "float32"), Condition::parse("values", "2..")};
  EXPECT_FALSE(engine::walk_to_an_edge(source, region, source.fresh(1, {}).value().drawn.choices,
                                       8192, random));
}

class Relenting : public ::testing::Test {
 protected:
  bool is_avoided() const { return steering.avoids(call, assessment); }

  int deaths_until_avoided(const engine::Region* where) {
    int deaths = 0;
    for (; !is_avoided(); ++deaths) steering.note_death(where, Kind::crash);
    return deaths;
  }

  const Case empty = testing::call_of("neg", {testing::row(float32, {})});
  const spec::Call call{catalog().named("neg"), empty};
  const spec::Assessment assessment = testing::assessment_of(empty);
  const engine::Region region{{Kind::crash}, {Condition::parse("extent", "0")}};
  engine::Steering steering{true};
};

TEST_F(Relenting, LeavesARegionWhereAllCallsDie) {
  EXPECT_EQ(deaths_until_avoided(&region), 4);
  steering.relent();
  EXPECT_TRUE(is_avoided());
}

TEST_F(Relenting, ReturnsToARegionWhereMostCallsLive) {
  steering.note_death(&region, Kind::crash);
  for (int pass = 0; pass < 100; ++pass) steering.note_pass(call, assessment);
  EXPECT_EQ(deaths_until_avoided(&region), 15);
  steering.relent();
  EXPECT_EQ(deaths_until_avoided(&region), 4);
}

TEST_F(Relenting, CountsTheDeathsThatItHasForgiven) {
  EXPECT_EQ(deaths_until_avoided(&region), 4);
  for (int pass = 0; pass < 4; ++pass) steering.note_pass(call, assessment);
  steering.relent();
  EXPECT_EQ(deaths_until_avoided(&region), 4);
  steering.relent();
  EXPECT_TRUE(is_avoided());
}

TEST_F(Relenting, GoesOnAfterTooManyDeathsInAll) {
  EXPECT_EQ(deaths_until_avoided(nullptr), 60);
  steering.relent();
  EXPECT_EQ(deaths_until_avoided(nullptr), 16);
}

TEST(TrawlLength, GrowsWithTheWrongResultsUnlessWorkersStartSlowly) {
  const auto quiet = [](int64_t wrong_results, bool starts_quickly) {
    return engine::trawl_length(2, 1, wrong_results, starts_quickly).quiet;
  };
  EXPECT_EQ(quiet(0, true), 8);
  EXPECT_EQ(quiet(1, true), 8);
  EXPECT_EQ(quiet(11, true), 40);
  EXPECT_EQ(quiet(80, true), 128);
  EXPECT_EQ(quiet(80, false), 4);
}

}  // namespace
}  // namespace opconform
