#include <algorithm>
#include <mutex>

#include "identify/fit_segments.hpp"
#include "identify/structure.hpp"
#include "robsid/cluster.hpp"
#include "segments/part_request.hpp"

namespace robsid {

/// The segments of all parts, reached through an exchange.
class RemoteSegments final : public SegmentedLog {
 public:
  RemoteSegments(const Dataset& head, const PartPlace& place, Exchange exchange, Context& context)
      : SegmentedLog(head, {place.log_rows, place.history}, context),
        exchange_(std::move(exchange)) {}

  [[nodiscard]] bool is_local() const override { return false; }

  std::any answer(const Question& question) override {
    context().poll();
    Writer out;
    question.encode(out);
    const Index changes = std::ssize(history_);
    std::vector<std::string> replies =
        exchange_(PartRequest{.changes = changes, .question = out.text}.encoded());
    if (std::ranges::any_of(replies, &std::string::empty)) replies = exchange_(in_full(out.text));
    if (question.changes) history_.push_back(std::move(out.text));
    std::any merged;
    for (const std::string& reply : replies) {
      Reader in(reply);
      std::any later = question.decode_answer(in);
      question.add(merged, later);
    }
    return merged;
  }

  [[nodiscard]] std::string in_full(const std::string& question) const {
    return PartRequest{.changes = std::ssize(history_), .history = history_, .question = question}
        .encoded();
  }

 private:
  Exchange exchange_;
  std::vector<std::string> history_;
};

struct ClusterFit::Driver {
  Driver(Dataset first_rows, const PartPlace& place, const FitOptions& given, Exchange exchange)
      : head(std::move(first_rows)),
        options(given),
        context(given.threads, given.progress),
        log(head, place, std::move(exchange), context),
        fit(fit_segments(log, options)) {}

  Dataset head;
  FitOptions options;
  Context context;
  RemoteSegments log;
  Fit fit;
  std::mutex assessing;
};

ClusterFit::ClusterFit(const Dataset& head, const PartPlace& place, const FitOptions& options,
                       Exchange exchange) {
  require(options.constraints.trusted.size() == 0, "trusted rows do not work on a cluster");
  require(place.history >= longest_history(options), "the parts were planned for fewer lags");
  driver_ = std::make_unique<Driver>(head, place, options, std::move(exchange));
}
ClusterFit::ClusterFit(ClusterFit&&) noexcept = default;
ClusterFit& ClusterFit::operator=(ClusterFit&&) noexcept = default;
ClusterFit::~ClusterFit() = default;

const Fit& ClusterFit::result() const { return driver_->fit; }

void ClusterFit::assess() {
  const std::scoped_lock lock(driver_->assessing);
  if (driver_->fit.findings) return;
  Fit assessed = driver_->fit;
  assess_segments(driver_->log, assessed, driver_->options);
  driver_->fit = std::move(assessed);
}

std::string ClusterFit::history() const { return driver_->log.in_full(""); }

}  // namespace robsid
