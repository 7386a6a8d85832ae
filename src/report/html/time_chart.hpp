#pragma once

#include <span>
#include <vector>

#include "report/chart.hpp"
#include "robsid/dataset.hpp"
#include "robsid/findings.hpp"
#include "robsid/shifts.hpp"

namespace robsid::html {

/// A line through the least and the greatest value in each of `buckets` parts of `rows`, so that
/// no spike is lost however long the log is. It breaks where a whole part is missing.
Series envelope(std::span<const double> values, Range rows, double buckets);

/// The two levels of a shift, across its run.
Series shift_line(const Shift& shift, const Dataset& log);

/// An empty chart over `rows`, labelled with the log's own times, in which `events` are shaded.
Chart time_chart(const Dataset& log, Range rows, std::span<const Event> events, double width);

}  // namespace robsid::html
