#pragma once

// A fit whose rows are spread over processes. The library says what to compute and the caller
// carries the messages, as robsid.dask does. All processes need the same version of the library.

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/fit.hpp"

namespace robsid {

/// Which rows of a log one part has.
struct PartPlace {
  Range rows{};    ///< Those that it answers for. The parts' rows follow each other.
  Range window{};  ///< Those that it needs: a few more at each end.
  Range segments{};
  Index log_rows = 0;
  Index history = 0;
};

/// Parts for a log that comes in partitions of these sizes. Each border moves by a few thousand
/// rows at most, and partitions that are smaller than that join their neighbours.
std::vector<PartPlace> plan_parts(std::span<const Index> partition_rows, const FitOptions& options);

/// One part of a log, with what a fit keeps of its steps. A part that was lost can be made again
/// from its rows at any time. Calls may come from any thread.
class LogPart {
 public:
  /// `window` has the rows of `place.window`. It uses so many threads, or all cores for 0.
  LogPart(const Dataset& window, const PartPlace& place, int threads = 1);
  LogPart(LogPart&&) noexcept;
  LogPart& operator=(LogPart&&) noexcept;
  ~LogPart();

  /// The reply to a request of a ClusterFit.
  std::string reply(std::string_view request);
  /// The score of each of its rows, given ClusterFit::history() once the fit has findings.
  Vector scores(std::string_view history);

 private:
  class Holder;
  std::unique_ptr<Holder> holder_;
};

/// Takes a request to every part, and returns their replies in the parts' order.
using Exchange = std::function<std::vector<std::string>(const std::string& request)>;

/// Fits a log that is held by LogParts. The model is that of fit() on the whole log, to rounding.
class ClusterFit {
 public:
  /// `head` gives the names and the clock, and `place` is that of any part. Throws as fit() does,
  /// and InputError for constraints other than known entries of the default method.
  ClusterFit(const Dataset& head, const PartPlace& place, const FitOptions& options,
             Exchange exchange);
  ClusterFit(ClusterFit&&) noexcept;
  ClusterFit& operator=(ClusterFit&&) noexcept;
  ~ClusterFit();

  /// Its dataset is `head`, and its findings have neither scores nor stuck rows.
  [[nodiscard]] const Fit& result() const;
  /// Adds the findings and the detector, unless the result has them.
  void assess();
  /// What brings a new part to where the others are.
  [[nodiscard]] std::string history() const;

 private:
  struct Driver;
  std::unique_ptr<Driver> driver_;
};

}  // namespace robsid
