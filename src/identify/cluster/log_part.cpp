#include <mutex>
#include <numeric>

#include "identify/structure.hpp"
#include "robsid/cluster.hpp"
#include "segments/part_request.hpp"
#include "segments/row_scores.hpp"

namespace robsid {

std::vector<PartPlace> plan_parts(std::span<const Index> partition_rows,
                                  const FitOptions& options) {
  const Index rows = std::reduce(partition_rows.begin(), partition_rows.end());
  require(rows > 0, "the log has no rows");
  const Segmentation cuts(rows, longest_history(options));
  std::vector<PartPlace> places;
  Index border = 0;
  Range segments;
  for (const Index size : partition_rows) {
    border += size;
    while (segments.end < cuts.count() &&
           cuts.first_row(segments.end) + cuts.first_row(segments.end + 1) < 2 * border) {
      ++segments.end;
    }
    if (segments.size() == 0) continue;
    places.push_back(
        {cuts.rows_of(segments), cuts.window_of(segments), segments, rows, cuts.lead()});
    segments.begin = segments.end;
  }
  return places;
}

class LogPart::Holder {
 public:
  Holder(Dataset window, const PartPlace& place, int threads)
      : window_(std::move(window)), place_(place), context_(threads) {
    require(window_.signals.rows() == place.window.size(), "a part has {} rows, but needs {}",
            window_.signals.rows(), place.window.size());
  }

  std::string reply(const PartRequest& request) {
    const std::scoped_lock lock(mutex_);
    if (changes_ == request.changes + 1 && request.question == last_change_) return last_reply_;
    return catch_up(request) ? answer(request.question) : "";
  }

  Vector scores(const PartRequest& request) {
    const std::scoped_lock lock(mutex_);
    require(catch_up(request), "the scores need the fit's history");
    return row_scores(*segments_);
  }

 private:
  bool catch_up(const PartRequest& request) {
    if (!segments_ || changes_ > request.changes) {
      segments_.emplace(window_, Segmentation(place_.log_rows, place_.history), place_.segments,
                        context_);
      changes_ = 0;
    }
    if (changes_ < request.changes && request.history.empty()) return false;
    while (changes_ < request.changes) answer(request.history.at(changes_));
    return true;
  }

  std::string answer(const std::string& encoded) {
    Reader in(encoded);
    const Question question = QuestionKinds::decode(in);
    Writer out;
    try {
      question.encode_answer(out, segments_->answer(question));
    } catch (...) {
      segments_.reset();  // Some segments may have changed, and others not.
      changes_ = 0;
      throw;
    }
    if (question.changes) {
      ++changes_;
      last_change_ = encoded;
      last_reply_ = out.text;
    }
    return std::move(out.text);
  }

  Dataset window_;
  PartPlace place_;
  Context context_;
  std::optional<LocalSegments> segments_;
  Index changes_ = 0;
  std::string last_change_;
  std::string last_reply_;
  std::mutex mutex_;
};

LogPart::LogPart(const Dataset& window, const PartPlace& place, int threads)
    : holder_(std::make_unique<Holder>(window, place, threads)) {}
LogPart::LogPart(LogPart&&) noexcept = default;
LogPart& LogPart::operator=(LogPart&&) noexcept = default;
LogPart::~LogPart() = default;

std::string LogPart::reply(std::string_view request) {
  return holder_->reply(PartRequest::decode(request));
}

Vector LogPart::scores(std::string_view history) {
  return holder_->scores(PartRequest::decode(history));
}

}  // namespace robsid
