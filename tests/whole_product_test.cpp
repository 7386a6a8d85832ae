// Every feature from end to end, on several threads. It checks little that pytest does not, but it
// is what the sanitizers see of them.
#include <gtest/gtest.h>

#include <future>

#include "robsid/robsid.hpp"
#include "support/scratch_folder.hpp"

namespace robsid {
namespace {

constexpr int kSeveralThreads = 3;

Simulation attacked_log(Index steps, double noise, std::uint64_t seed = 1) {
  return simulate(paper_system(3, 2, 7),
                  {.steps = steps, .share = 0.1, .noise = noise, .seed = seed});
}

double error_of(const Model& model, const Simulation& log) {
  return (model.A.leftCols(3) - log.truth.A).cwiseAbs().maxCoeff();
}

void write_log(const std::filesystem::path& path, const Dataset& log) {
  AtomicFile file(path);
  write_csv(
      log, csv_columns(log), [&](std::string_view text) { file.write(text); }, kSeveralThreads);
  file.commit();
}

TEST(WholeProduct, EachMethodFitsAFileAlikeOnAnyThreads) {
  const ScratchFolder folder;
  const Simulation log = attacked_log(60'000, 0.01);
  write_log(folder / "log.csv", log.dataset);
  const Dataset read = read_log((folder / "log.csv").string(), {.threads = kSeveralThreads});
  for (const Method method :
       {Method::kAuto, Method::kSumOfNorms, Method::kL1, Method::kLeastSquares}) {
    const Fit shared = fit(read, {.method = method, .threads = kSeveralThreads});
    EXPECT_TRUE(converged(shared.status));
    EXPECT_LT(error_of(shared.model, log), 0.05);
    EXPECT_TRUE(shared.model.A == fit(log.dataset, {.method = method, .threads = 1}).model.A);
  }
}

TEST(WholeProduct, ALogOnDiskFitsAsInMemory) {
  const ScratchFolder folder;
  const Simulation log = attacked_log(250'000, 0.01);
  write_log(folder / "log.csv", log.dataset);
  const Dataset read = read_log((folder / "log.csv").string(), {.memory = {.bytes = kLeastMemory}});
  ASSERT_FALSE(read.signals.in_memory());
  const Fit on_disk = fit(read, {.threads = kSeveralThreads});
  EXPECT_TRUE(on_disk.model.A == fit(log.dataset).model.A);
  EXPECT_EQ(events(on_disk, {.most = 5}).size(), 5);
}

TEST(WholeProduct, AClusterThatLosesAPartAtEveryPassFitsAsInMemory) {
  const Dataset log = attacked_log(40'000, 0.01).dataset;
  const std::vector<PartPlace> places = plan_parts(std::vector<Index>{9'000, 0, 1, 31'000}, {});
  const auto new_part = [&](std::size_t k) {
    return LogPart(slice(log, places[k].window), places[k], 2);
  };
  std::vector<LogPart> parts;
  parts.reserve(places.size());
  for (std::size_t k = 0; k < places.size(); ++k) parts.push_back(new_part(k));
  const auto exchange = [&, lost = std::size_t{0}](const std::string& request) mutable {
    std::vector<std::string> replies;
    replies.reserve(parts.size());
    for (LogPart& part : parts) replies.push_back(part.reply(request));
    lost = (lost + 1) % parts.size();
    parts[lost] = new_part(lost);
    return replies;
  };
  const ClusterFit spread(slice(log, {0, 1}), places[0], {}, exchange);
  const Fit whole = fit(log);
  EXPECT_LT((spread.result().model.A - whole.model.A).norm(), 1e-12);
  const Mask flagged = new_part(1).scores(spread.history()).array() > 1;
  EXPECT_TRUE((flagged == whole.findings.value().flagged.tail(places[1].rows.size())).all());
}

TEST(WholeProduct, AModelIsReportedSavedAndUsed) {
  const ScratchFolder folder;
  const Simulation log = attacked_log(3'000, 0.01);
  const Fit result =
      fit(without_holdout(log.dataset, 0.2), {.choose_lags = true, .threads = kSeveralThreads});
  EXPECT_EQ(std::ssize(events(result)), event_count(result));
  EXPECT_NE(summary(result).find("poles"), std::string::npos);
  EXPECT_NE(html_report(result, {.whole_log = log.dataset}).find("<svg"), std::string::npos);

  const Model model = model_from_json(to_json(result));
  const Scores scores = score(model, log.dataset);
  EXPECT_EQ((log.attacked && !scores.alarms).count(), 0);
  const Validation validation = validate(model, log.dataset, {.threads = kSeveralThreads});
  EXPECT_GT(validation.fits.back().fit.minCoeff(), 90);
  write_log(folder / "log.csv", log.dataset);
  EXPECT_GT(watch(model, (folder / "log.csv").string()).alarms, 0);
}

TEST(WholeProduct, ARegressionProvesItsMinimum) {
  const Matrix z = Matrix::Random(5'000, 5);
  const Matrix y = z.leftCols(2) + Matrix::Random(5'000, 2).array().pow(9).matrix();
  for (const Loss loss : {Loss::kSumOfNorms, Loss::kL1}) {
    const Regression result = regress(z, y, {.loss = loss, .threads = kSeveralThreads});
    EXPECT_EQ(result.status, Status::kOptimal);
    EXPECT_NEAR(result.dual().cwiseProduct(y).sum() / result.objective, 1, 1e-7);
  }
}

TEST(WholeProduct, ConstraintsAreHeldOrRefuted) {
  const Simulation log = attacked_log(400, 0.01);
  FitOptions options{.method = Method::kSumOfNorms, .threads = kSeveralThreads};
  options.constraints = resolve(beliefs_from_json(R"({"known": {"*": {"offset": 0}},
      "max_norm": 100, "lower": -60, "channels": ["x1", "x2", "x3"]})"),
                                log.dataset, options);
  EXPECT_LT(error_of(fit(log.dataset, options).model, log), 0.01);
  options.constraints = {.max_norm = Vector::Constant(1, 0.1)};
  EXPECT_THROW(fit(log.dataset, options), InfeasibleError);
}

TEST(WholeProduct, ACertificateHoldsTheTruth) {
  const Simulation log = attacked_log(300, 0);
  const Certificate proof = certify(fit(log.dataset, {.method = Method::kSumOfNorms}),
                                    {.max_attacks = log.attacked.count(),
                                     .noise_bound = {0},
                                     .attacked = log.attacked,
                                     .bounds = {.threads = kSeveralThreads}});
  EXPECT_EQ(proof.minimiser.claim.verdict, Verdict::kCertified);
  EXPECT_LE(error_of(proof.model, log), proof.radius.value().radius);
  EXPECT_NE(to_text(proof).find("true system"), std::string::npos);
  const Plan planned = plan(log.truth, {.steps = {200}, .trials = 4, .threads = kSeveralThreads});
  EXPECT_GT(planned.recovery_rate.maxCoeff(), 0.5);
}

TEST(WholeProduct, ATrackerResumesFromItsState) {
  const Simulation log = attacked_log(500, 0.01);
  Tracker tracker({.states = log.truth.states, .inputs = log.truth.inputs, .window = 200});
  tracker.set_execution(kSeveralThreads, {});
  track(tracker, log.dataset, [](Index, const TrackedStep&) {});
  const Tracker resumed(tracker_state_from_json(to_json(tracker.state())));
  EXPECT_LT(error_of(tracker.model().value(), log), 0.01);
  EXPECT_TRUE(resumed.model().value().A == tracker.model().value().A);
}

TEST(WholeProduct, AFleetGivesItsFitsAndErrorsInOrder) {
  std::vector<Dataset> logs;
  for (int seed = 0; seed < 12; ++seed) {
    logs.push_back(attacked_log(seed == 5 ? 2 : 200, 0.01, seed).dataset);
  }
  const std::vector<MachineFit> fits = fit_each(logs, {.threads = kSeveralThreads});
  ASSERT_TRUE(fits[5].error);
  EXPECT_THROW(std::rethrow_exception(fits[5].error), InputError);
  EXPECT_TRUE(fits[11].fit.value().model.A == fit(logs[11]).model.A);
}

TEST(WholeProduct, CancellingAFleetStopsItsWorkers) {
  const auto endless = [](Index, int, const Progress& progress) -> std::function<void()> {
    while (progress("", 0)) std::this_thread::yield();
    throw Cancelled();
  };
  const auto refuse = [](std::string_view, double) { return false; };
  EXPECT_THROW(for_each_machine(std::vector<Index>(9), endless, kSeveralThreads, refuse),
               Cancelled);
}

TEST(WholeProduct, SeveralCallersShareThePool) {
  const Dataset log = attacked_log(20'000, 0.01).dataset;
  const auto fit_a = [&] { return fit(log, {.threads = kSeveralThreads}).model.A; };
  std::vector<std::future<Matrix>> others(3);
  for (auto& other : others) other = std::async(std::launch::async, fit_a);
  const Matrix own = fit_a();
  for (auto& other : others) EXPECT_TRUE(other.get() == own);
}

}  // namespace
}  // namespace robsid
