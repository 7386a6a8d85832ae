#include "robsid/report.hpp"

#include "bindings.hpp"
#include "robsid/files.hpp"

namespace robsid::python {

void bind_report(nb::module_& module) {
  module.def(
      "save_report",
      [](const Fit& result, const std::filesystem::path& path, std::optional<std::string> title,
         std::optional<Certificate> certificate, int threads) {
        ReportOptions options{
            .certificate = std::move(certificate), .threads = threads, .progress = interruptible()};
        if (title) options.title = *title;
        write_file(path, html_report(result, options));
      },
      "fit"_a, "path"_a, "title"_a, "certificate"_a, "threads"_a, WithoutGil());
  module.def("html_summary", &html_summary, "fit"_a, WithoutGil());
}

}  // namespace robsid::python
