#include "robsid/row_reader.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/require.hpp"
#include "io/log/arrangement.hpp"
#include "io/log/checks.hpp"
#include "io/text/line_stream.hpp"
#include "io/text/row_parser.hpp"
#include "io/text/stream_layout.hpp"

namespace robsid {

class RowReader::Stream {
 public:
  Stream(const Model& model, const std::string& path, const LogOptions& options)
      : lines_(path, options),
        finder_(model, options),
        missing_(options.missing),
        window_(step_window(model.clock)),
        sample_time_(sample_time_text(model.clock)),
        signals_(model.states.size() + model.inputs.size()) {
    io::require_valid(options);
    require(!options.transpose && options.run.empty(),
            "a stream is one run, read row by row, so --transpose and --run do not apply");
    if (options.dt && options.dt != model.clock.sample_time)
      window_ = step_window({.sample_time = options.dt});
  }

  const StreamRow* next() {
    for (std::string_view line; !(line = lines_.next()).empty();) {
      if (!reading_ && !start(line)) continue;
      Outcome outcome = reading_->parse(line);
      if (outcome == Outcome::kBad) outcome = try_again(line);
      if (outcome == Outcome::kSkipped || (outcome == Outcome::kHole && time())) continue;
      return give(outcome);
    }
    if (!reading_) in_place([&] { finder_.require_no_rows(); });
    return nullptr;
  }

  [[nodiscard]] bool ready() const { return lines_.ready(); }

 private:
  using Outcome = io::RowParser::Outcome;

  /// A layout and the parser that points into it.
  struct Reading {
    Reading(io::StreamLayout found, const io::MissingCells& missing)
        : layout(std::move(found)),
          parser(layout.dialect, layout.columns, layout.request, missing, nullptr),
          slots(layout.request.slots()) {}

    Outcome parse(std::string_view line) {
      const char* next = line.data();
      return parser.parse(next, line.end(), slots.data());
    }

    io::StreamLayout layout;
    io::RowParser parser;
    std::vector<double> slots;
  };

  [[nodiscard]] const std::optional<io::TimeRequest>& time() const {
    return reading_->layout.request.time;
  }

  void in_place(const auto& action) const {
    try {
      action();
    } catch (const InputError& error) {
      refuse("{}, line {}: {}", lines_.name(), lines_.line(), error.what());
    }
  }

  bool start(std::string_view line) {
    in_place([&] {
      if (auto layout = finder_.first_layout(line))
        reading_ = std::make_unique<Reading>(std::move(*layout), missing_);
    });
    return reading_ != nullptr;
  }

  /// Takes over the layout that a bad row suggests if the row is then good, and is the same kind of
  /// row.
  Outcome try_again(std::string_view line) {
    auto layout = finder_.revised(reading_->layout, line);
    if (!layout || layout->request.numbers != reading_->layout.request.numbers)
      return Outcome::kBad;
    if (auto& revised = layout->request.time; !std::isnan(last_stamp_)) {
      if (!revised || revised->format.kind() != time()->format.kind()) return Outcome::kBad;
      revised->origin = time()->origin;
    }
    auto trial = std::make_unique<Reading>(std::move(*layout), missing_);
    if (trial->parse(line) != Outcome::kRow) return Outcome::kBad;
    reading_ = std::move(trial);
    return Outcome::kRow;
  }

  const StreamRow* give(Outcome outcome) {
    const std::span<double> values = std::span(reading_->slots).first(signals_);
    row_ = {.values = values, .line = lines_.line()};
    if (outcome == Outcome::kRow) {
      missing_.blank_out(values);
      row_.stamp = reading_->parser.stamp_text();
      row_.follows_gap = time() && window_ ? is_gap() : follows_bad_row_;
    } else {
      std::ranges::fill(values, io::kMissing);
      if (outcome == Outcome::kBad) row_.problem = reading_->parser.problem();
    }
    follows_bad_row_ = outcome == Outcome::kBad;
    return &row_;
  }

  bool is_gap() {
    constexpr int kMostGapsAtTheStart = 30;
    const double stamp = reading_->slots[reading_->layout.request.time_slot()];
    const double step =
        io::wrapped_step(stamp - std::exchange(last_stamp_, stamp), time()->format.period());
    const bool is_first = !std::exchange(has_started_, true);
    keeps_pace_ |= window_->holds(step);
    // Otherwise no step would ever be scored, and silence would pass for health.
    if (!keeps_pace_ && !std::isnan(step) && ++early_gaps_ == kMostGapsAtTheStart) {
      refuse("{}, line {}: the stream steps by {}, but the model's sample time is {}",
             lines_.name(), lines_.line(),
             step < 0 ? "going back in time"
                      : sample_time_text({.format = time()->format.name(), .sample_time = step}),
             sample_time_);
    }
    return !is_first && !window_->holds(step);
  }

  io::LineStream lines_;
  io::StreamLayoutFinder finder_;
  io::MissingCells missing_;
  std::optional<StepWindow> window_;
  std::string sample_time_;
  std::size_t signals_;
  std::unique_ptr<Reading> reading_;
  StreamRow row_;
  double last_stamp_ = io::kMissing;
  bool has_started_ = false;
  bool follows_bad_row_ = false;
  bool keeps_pace_ = false;
  int early_gaps_ = 0;
};

RowReader::RowReader(const Model& model, const std::string& path, const LogOptions& options)
    : stream_(std::make_unique<Stream>(model, path, options)) {}
RowReader::RowReader(RowReader&&) noexcept = default;
RowReader& RowReader::operator=(RowReader&&) noexcept = default;
RowReader::~RowReader() = default;

const StreamRow* RowReader::next() { return stream_->next(); }

bool RowReader::ready() const { return stream_->ready(); }

}  // namespace robsid
