#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/time_format.hpp"
#include "io/log/profile.hpp"

namespace robsid::io {

struct TimeRequest {
  Index column = 0;
  std::optional<Index> clock_column{};  ///< The time of day, where `column` has the date alone.
  TimeFormat format{};
  std::int64_t origin = 0;  ///< As Stamps::origin.
};

/// Which columns of a source to read. A row that is read is a list of doubles, called slots: the
/// numbers, then the stamp, its zone and the run's code, as far as there are such.
struct Request {
  std::vector<Index> numbers{};
  std::optional<TimeRequest> time{};
  bool keeps_zones = false;
  std::optional<Index> run{};

  [[nodiscard]] Index time_slot() const { return std::ssize(numbers); }
  [[nodiscard]] Index zone_slot() const { return time_slot() + (time ? 1 : 0); }
  [[nodiscard]] Index run_slot() const { return zone_slot() + (keeps_zones ? 1 : 0); }
  [[nodiscard]] Index slots() const { return run_slot() + (run ? 1 : 0); }
};

/// Gives each label of a run a code. Safe on any thread.
class RunLabels {
 public:
  Index code(std::string_view label);
  [[nodiscard]] const std::string& label(Index code) const { return labels_[code]; }

 private:
  std::mutex mutex_;
  std::map<std::string, Index, std::less<>> codes_;
  std::vector<std::string> labels_;
};

/// Puts cells of text into the slots of a row, for one thread. Each call returns false if the cell
/// is bad, and problem() then says why.
class CellReader {
 public:
  /// All the arguments must outlive it; `labels` may be null if no run is asked for.
  CellReader(const Request& request, std::span<const Profile> columns, const MissingCells& missing,
             RunLabels* labels);

  bool number(Index slot, std::string_view cell, double* row);
  bool stamp(std::string_view cell, std::string_view clock_cell, double* row);
  bool run(std::string_view cell, double* row);

  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// The last stamp, if it came in two cells.
  [[nodiscard]] std::string_view joined_stamp() const { return joined_; }
  /// The most digits that a stamp had after its point.
  [[nodiscard]] int decimals() const { return decimals_; }

 private:
  bool reject(Index column, std::string_view cell, std::string_view why);

  const Request* request_;
  std::span<const Profile> columns_;
  const MissingCells* missing_;
  RunLabels* labels_;
  std::map<std::string, Index, std::less<>> known_runs_;
  StampSequence stamps_;
  std::string joined_;
  std::string problem_;
  int decimals_ = 0;
};

/// `column 3 ("flow")`, or `column 3` if it has no name.
std::string column_label(std::span<const Profile> columns, Index column);

}  // namespace robsid::io
