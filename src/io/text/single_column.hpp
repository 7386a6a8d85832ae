#pragma once

#include <span>
#include <string>

#include "io/text/sample.hpp"
#include "robsid/log.hpp"

// A single column has no neighbours to settle two doubts. Both functions throw InputError, which
// starts with `name`, if its own cells leave the doubt open.
namespace robsid::io {

/// Whether a first line "0" is the header that pandas writes for a Series, and not a reading.
bool starts_with_series_header(std::span<const Line> lines, const std::string& name);

/// Rows such as "20,5" are decimals, and not two columns of whole numbers below a title.
void require_plain_decimal_commas(std::span<const Line> rows, const LogOptions& options,
                                  const std::string& name);

}  // namespace robsid::io
