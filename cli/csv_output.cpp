#include "csv_output.hpp"

#include "robsid/files.hpp"

namespace robsid::cli {

void output_csv(const std::string& path, const Dataset& dataset,
                const std::vector<CsvColumn>& columns, int threads, Session& session) {
  if (path.empty() || path == "-") {
    const auto print = [&](std::string_view text) {
      Session::check_interrupt();
      session.print(text);
    };
    write_csv(dataset, columns, print, threads);
    return;
  }
  AtomicFile file(path);
  const auto write = [&](std::string_view text) { file.write(text); };
  write_csv(dataset, columns, write, threads, session.progress());
  file.commit();
}

}  // namespace robsid::cli
