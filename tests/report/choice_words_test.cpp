#include <gmock/gmock.h>

#include "robsid/robsid.hpp"

namespace robsid {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// A fit that says it was one of two candidates.
Fit chosen_fit(bool free_run) {
  const Model plant = make_model(Matrix::Constant(1, 1, 0.9), Matrix::Ones(1, 1), {.delay = {3}});
  Fit result = fit(simulate(plant, {.share = 0, .noise = 0.1}).dataset, {.lags = 1, .delay = {3}});
  result.selection = {.candidates = {{result.model.structure, 0.1, true}, {{.order = 2}, 0.2}},
                      .free_run = free_run,
                      .held_out_fit = Vector::Constant(1, 91.7)};
  if (!free_run) result.selection->feedback = {"<u1>"};
  return result;
}

TEST(ChoiceWords, SayWhatWasChosenAndWhy) {
  const std::string words = "1 lag, delay 3 (best of 2 by free run; held-out fit 91%)";
  const Fit free = chosen_fit(true);
  EXPECT_THAT(summary(free), HasSubstr(words));
  EXPECT_THAT(FleetTable({}, false).line("pump", free), HasSubstr(words));
  EXPECT_THAT(html_summary(free), HasSubstr(words));
  EXPECT_THAT(html_report(free), HasSubstr("fit, free run"));

  const std::string page = html_report(chosen_fit(false));
  EXPECT_THAT(page, HasSubstr("one step ahead, under feedback through &#60;u1&#62;"));
  EXPECT_THAT(page, testing::Not(HasSubstr("fit, free run")));
}

TEST(ChoiceWords, PutAPoorFitFirst) {
  Fit poor = chosen_fit(true);
  poor.dataset.notices.push_back({"skipped", "A row was skipped."});
  poor.notices.insert(poor.notices.begin(), {"poor-fit", "Nothing predicts well."});
  EXPECT_THAT(summary(poor), StartsWith("poor fit   Nothing predicts well."));
  EXPECT_THAT(FleetTable({}, false).line("pump", poor), HasSubstr("poor fit"));
  for (const std::string& page : {html_report(poor), html_summary(poor)}) {
    EXPECT_LT(page.find("Nothing predicts well."), page.find("fitted steps"));
  }
  const std::string json = to_json(poor);
  EXPECT_LT(json.find("poor-fit"), json.find("skipped"));
}

}  // namespace
}  // namespace robsid
