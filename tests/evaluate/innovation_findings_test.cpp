#include "identify/innovation_findings.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/disk_table.hpp"
#include "robsid/score.hpp"
#include "robsid/shifts.hpp"
#include "segments/row_scores.hpp"
#include "support/hidden_plant.hpp"

namespace robsid {
namespace {

using testing::Contains;
using testing::Field;

Fit assessed(const Model& model, const PlantLog& log) {
  return assess({.model = model, .dataset = log.dataset()});
}

double flagged_share(const Fit& fit, const Mask& among) {
  return static_cast<double>((fit.findings.value().flagged && among).count()) /
         static_cast<double>(among.count());
}

Mask rows_between(Index begin, Index end) {
  Mask rows = Mask::Zero(2'000);
  rows.segment(begin, end - begin).setOnes();
  return rows;
}

TEST(InnovationFindings, FlagFewHealthyStepsWhateverTheNoise) {
  Random random(3, RandomStream::kAttacks);
  const Tamper heavy_tails = [&](Index, Vector&, Vector& innovation) {
    innovation *= 1.5 / std::hypot(random.gaussian(), random.gaussian(), random.gaussian());
  };
  Vector last;
  const Tamper coloured = [&](Index row, Vector&, Vector& innovation) {
    if (row > 0) innovation = 0.95 * last + 0.3 * innovation;
    last = innovation;
  };
  for (const Model& model : {hidden_plant(), slow_plant()}) {
    for (const Tamper& noise : {Tamper(), heavy_tails, coloured}) {
      const Fit found = assessed(model, run_plant(model, 2'000, noise));
      EXPECT_LT(found.findings.value().flagged_steps, 14);
      EXPECT_LT(score(found.model, run_plant(model, 2'000, noise, 2).dataset()).alarms.count(), 40);
    }
  }
}

TEST(InnovationFindings, FindSpikesInAThirdOfTheRows) {
  for (const Model& model : {hidden_plant(), slow_plant()}) {
    PlantLog log = run_plant(model, 2'000);
    Random random(4, RandomStream::kAttacks);
    Mask hit(2'000);
    for (Index row = 0; row < 2'000; ++row) {
      hit[row] = random.uniform() < 0.3;
      if (hit[row]) log.x(row, 0) += 30 * random.gaussian();
    }
    const Fit found = assessed(model, log);
    EXPECT_GT(flagged_share(found, hit), 0.95);
    EXPECT_LT(flagged_share(found, !hit), 0.01);
  }
}

TEST(InnovationFindings, TellAPushFromABadReading) {
  const Model model = hidden_plant();
  PlantLog log = run_plant(model, 2'000, [](Index row, Vector& state, Vector&) {
    if (row == 500) state[0] += 5;
  });
  log.x(900, 1) += 8;
  const Fit found = assessed(model, log);
  const std::vector<Event> highest = events(found, {.most = 2});
  ASSERT_EQ(highest.size(), 2);
  EXPECT_THAT(highest[0], testing::FieldsAre(500, 500, testing::_, testing::ElementsAre("x1"),
                                             EventKind::kDisturbance));
  EXPECT_THAT(highest[1], testing::FieldsAre(900, 900, testing::_, testing::ElementsAre("x2"),
                                             EventKind::kReading));
  EXPECT_NEAR(disturbances(found)(900, 1), 8, 0.8);
}

TEST(InnovationFindings, FindALastingFaultThatNoStepShows) {
  const Model model = slow_plant();
  PlantLog log = run_plant(model, 2'000);
  log.x.middleRows(800, 300).array() += 0.25;
  const Fit found = assessed(model, log);
  EXPECT_GT(flagged_share(found, rows_between(800, 1'100)), 0.7);
  EXPECT_LT(flagged_share(found, !rows_between(780, 1'120)), 0.01);
  const Fit trusting = assess({.model = model,
                               .dataset = log.dataset(),
                               .constraints = {.trusted = rows_between(800, 1'100)}});
  EXPECT_EQ(flagged_share(trusting, rows_between(800, 1'100)), 0);
}

TEST(InnovationFindings, LeaveAShiftThatTheInputsDoNotExplain) {
  Model model = slow_plant();
  model.B /= 100;
  PlantLog log = run_plant(model, 2'000);
  log.x.middleRows(800, 500).array() += 3;
  const std::vector<Shift> found = shifts(model, log.dataset());
  ASSERT_EQ(found.size(), 1);
  EXPECT_NEAR(found[0].start, 800, 5);
}

TEST(InnovationFindings, NameFrozenAndCoarseReadings) {
  const Model model = hidden_plant();
  PlantLog log = run_plant(model, 2'000);
  log.x.col(0).segment(801, 200).setConstant(log.x(800, 0));
  log.x.col(1) = 2 * (log.x.col(1) / 2).array().round();
  const Fit found = assessed(model, log);
  EXPECT_THAT(found.notices, Contains(Field(&Notice::kind, "frozen")));
  EXPECT_THAT(found.notices, Contains(Field(&Notice::kind, "quantised")));
  EXPECT_EQ(flagged_share(found, rows_between(801, 1'001)), 1);
  EXPECT_LT(flagged_share(found, !rows_between(801, 1'001)), 0.01);
  EXPECT_THAT(events(found, {.most = 5}), Contains(Field(&Event::kind, EventKind::kReading)));
}

/// Segments that get each question, and give each answer, as bytes.
class SegmentsByWire final : public SegmentedLog {
 public:
  explicit SegmentsByWire(LocalSegments& local)
      : SegmentedLog(local.head(), local.segmentation(), local.context()), local_(&local) {}

  [[nodiscard]] bool is_local() const override { return false; }
  std::any answer(const Question& question) override {
    Writer asked;
    question.encode(asked);
    Reader request(asked.text);
    const Question arrived = QuestionKinds::decode(request);
    Writer answered;
    arrived.encode_answer(answered, local_->answer(arrived));
    Reader reply(answered.text);
    return question.decode_answer(reply);
  }

 private:
  LocalSegments* local_;
};

TEST(InnovationFindings, AreTheSameInMemoryOnDiskAndInOtherProcesses) {
  constexpr Index kRows = 18'000;
  const Model model = hidden_plant();
  PlantLog log = run_plant(model, kRows);
  for (Index row = 50; row < kRows; row += 350) log.x(row, row % 3 % 2) += 9;
  log.x.col(0).segment(5'950, 100).setConstant(log.x(5'949, 0));
  const Fit in_memory = assessed(model, log);
  const auto filled = [](const auto& values) { return Matrix(values.isNaN().select(0, values)); };
  const Matrix scores = filled(in_memory.findings.value().scores.array());

  Dataset stored = log.dataset();
  const auto table = std::make_shared<DiskTable>(4, Index{1} << 30U);
  for (Index col = 0; col < 4; ++col) table->write(col, 0, stored.signals.column(col));
  stored.signals = Signals(table, kRows, {0, 4});
  const Fit on_disk = assess({.model = model, .dataset = stored}, {.threads = 1});
  Vector found(kRows);
  on_disk.findings.value().on_disk.copy(0, 0, {found.data(), kRows});
  EXPECT_TRUE(filled(found.array()) == scores);
  EXPECT_EQ(event_count(on_disk), std::ssize(events(in_memory)));
  EXPECT_TRUE(disturbances(on_disk, {8'000, 9'000}) ==
              disturbances(in_memory).middleRows(8'000, 1'000));

  Context context;
  LocalSegments local(in_memory.dataset, 600, context);
  SegmentsByWire remote(local);
  Fit spread{.model = model};
  add_innovation_findings(spread, remote, {});
  EXPECT_TRUE(filled(row_scores(local).array()) == scores);
}

TEST(InnovationFindings, GiveAMonitorThatScoresIncompleteRows) {
  const Model model = assessed(hidden_plant(), run_plant(hidden_plant(), 2'000)).model;
  PlantLog log = run_plant(model, 300, {}, 2);
  log.x.col(0).segment(100, 50).setConstant(NAN);
  log.x(120, 1) += 5;
  log.x(130, 1) = NAN;
  const Scores whole = score(model, log.dataset());
  EXPECT_TRUE(whole.alarms[120]);
  Monitor monitor(model);
  for (Index t = 0; t < 300; ++t) {
    const auto step = monitor.push(std::vector{log.x(t, 0), log.x(t, 1), log.u(t, 0), log.u(t, 1)});
    ASSERT_EQ(step.has_value(), t >= 4 && t != 130) << t;
    EXPECT_TRUE(step ? step->score == whole.scores[t] : std::isnan(whole.scores[t])) << t;
    if (t == 120) {
      EXPECT_THAT(monitor.channels(), testing::ElementsAre("x2"));
    }
  }
}

}  // namespace
}  // namespace robsid
