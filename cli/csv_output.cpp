#include "csv_output.hpp"

#include "robsid/files.hpp"

namespace robsid::cli {
namespace {

/// Calls write(sink, progress). Standard output has no progress line.
template <class Write>
void output_text(const std::string& path, Session& session, const Write& write) {
  if (path.empty() || path == "-") {
    const auto print = [&](std::string_view text) {
      Session::check_interrupt();
      session.print(text);
    };
    write(print, Progress());
    return;
  }
  AtomicFile file(path);
  write([&](std::string_view text) { file.write(text); }, session.progress());
  file.commit();
}

}  // namespace

void output_csv(const std::string& path, const Dataset& dataset,
                const std::vector<CsvColumn>& columns, int threads, Session& session) {
  output_text(path, session, [&](const TextSink& sink, const Progress& progress) {
    write_csv(dataset, columns, sink, threads, progress);
  });
}

void output_steps(const std::string& path, const Fit& fit, int threads, Session& session) {
  output_text(path, session, [&](const TextSink& sink, const Progress& progress) {
    write_steps(fit, sink, threads, progress);
  });
}

}  // namespace robsid::cli
