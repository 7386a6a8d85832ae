#include "report/html/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace robsid::html {
namespace {

constexpr std::string_view kStyle = R"(
body{margin:0 auto;max-width:900px;padding:24px 16px;background:#fff;color:#24292f;
  font:16px/1.5 system-ui,Helvetica,Arial,sans-serif;overflow-wrap:anywhere}
h1{font-size:1.7em;line-height:1.2;margin:0 0 4px}
h2{font-size:1.25em;margin:40px 0 8px;padding-top:16px;border-top:1px solid #d8dee4}
h3{font-size:1em;margin:20px 0 4px}
p{margin:8px 0}
.note{color:#57606a;font-size:.875em}
.finding{margin:20px 0;padding:8px 18px;border-left:5px solid #0072b2;background:#f3f8fc}
.lead{font-size:1.2em;font-weight:600}
.cards{display:flex;flex-wrap:wrap;gap:10px}
.cards div{flex:auto;padding:10px 14px;border:1px solid #d8dee4;border-radius:6px;font-size:.85em}
.cards b{display:block;font-size:1.8em;line-height:1.3}
.charts{display:grid;grid-template-columns:repeat(auto-fill,minmax(280px,1fr));gap:8px}
svg{display:block;max-width:100%;height:auto}
.scroll{overflow:auto;margin:8px 0;max-height:560px}
table{border-collapse:collapse;font-size:.85em;font-variant-numeric:tabular-nums}
th,td{padding:4px 10px;text-align:right;white-space:nowrap;border-bottom:1px solid #e4e7eb}
.l{text-align:left}
.heat td{text-align:center;padding:4px 6px;min-width:4em;line-height:1.2;border:1px solid #fff}
.heat th{text-align:center;vertical-align:bottom;background:#fff}
.upright{writing-mode:vertical-rl;transform:rotate(180deg)}
.heat tr:first-child{position:sticky;top:0;z-index:1}
.heat th.l{position:sticky;left:0;text-align:left;vertical-align:middle}
summary{margin:8px 0;color:#0072b2;cursor:pointer}
.phone{display:none}
@media screen and (max-width:600px){.phone{display:block}.desk{display:none}}
@media print{.scroll{max-height:none}svg,tr,.finding{break-inside:avoid}*{print-color-adjust:exact}}
)";

}  // namespace

std::string wrapped(std::string_view tag, std::string_view html) {
  return fmt::format("<{}>{}</{}>", tag, html, tag.substr(0, tag.find(' ')));
}

std::string tagged(std::string_view tag, std::string_view text) {
  return wrapped(tag, escape_markup(text));
}

std::string paragraph(std::string_view text) { return tagged("p", text) + '\n'; }

std::string note(std::string_view text) { return tagged("p class=note", text) + '\n'; }

std::string bullets(std::span<const std::string> items) {
  std::string html;
  for (const std::string& item : items) html += tagged("li", item);
  return items.empty() ? "" : wrapped("ul", html) + '\n';
}

std::string section(std::string_view title, std::string_view html) {
  return wrapped("section", tagged("h2", title).append(html)) + '\n';
}

std::string folded(std::string_view title, std::string_view html) {
  return wrapped("details", tagged("summary", title).append(html)) + '\n';
}

std::string table(std::span<const TextRow> rows, std::string_view align) {
  std::string html;
  for (const TextRow& row : rows) {
    std::string cells;
    for (std::size_t col = 0; col < row.size(); ++col) {
      const bool left = align[std::min(col, align.size() - 1)] == 'l';
      cells +=
          tagged(fmt::format("{}{}", html.empty() ? "th" : "td", left ? " class=l" : ""), row[col]);
    }
    html += wrapped("tr", cells) + '\n';
  }
  return wrapped("div class=scroll", wrapped("table", html));
}

std::string full_width(const std::function<Chart(double)>& make) {
  return wrapped("div class=desk", to_svg(make(900))) +
         wrapped("div class=phone", to_svg(make(380)));
}

std::string page(std::string_view title, std::string_view html) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
      "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
      "<meta http-equiv=Content-Security-Policy "
      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "{}\n<style>{}</style>\n<body>\n{}\n{}</body>\n</html>\n",
      tagged("title", title), kStyle, tagged("h1", title), html);
}

}  // namespace robsid::html
