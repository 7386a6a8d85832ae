#pragma once

// The pieces of a page. A parameter called `html` is markup; all other text is escaped here.

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "report/chart.hpp"
#include "report/text.hpp"

namespace robsid::html {

/// The text inside a tag, which may have attributes: "p class=note".
std::string tagged(std::string_view tag, std::string_view text);
std::string wrapped(std::string_view tag, std::string_view html);

std::string paragraph(std::string_view text);
/// Small print that tells how to read a figure.
std::string note(std::string_view text);
std::string bullets(std::span<const std::string> items);
std::string section(std::string_view title, std::string_view html);
/// Hidden until the reader opens it.
std::string folded(std::string_view title, std::string_view html);

/// The first row is the heading. `align` is as for text_table().
std::string table(std::span<const TextRow> rows, std::string_view align);

/// A chart at the page's width, drawn once for wide screens and once for phones so that its text
/// keeps its size. `make` is given the width.
std::string full_width(const std::function<Chart(double)>& make);

std::string page(std::string_view title, std::string_view html);

}  // namespace robsid::html
