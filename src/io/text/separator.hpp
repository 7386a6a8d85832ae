#pragma once

#include <array>

#include "io/text/sample.hpp"
#include "robsid/log.hpp"

namespace robsid::io {

/// The separators that are found without being named, the preferred first.
inline constexpr std::array kSeparators = {'\t', ';', ',', '|', kBlanks};

/// The separator that the options or the file declare; otherwise the one that leaves the least of
/// the sample as something other than numbers and stamps.
char find_separator(const TextSample& sample, const LogOptions& options);

}  // namespace robsid::io
