// A libFuzzer target for the log readers. The first byte picks options, and the rest is the file.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "robsid/errors.hpp"
#include "robsid/log.hpp"
#include "robsid/row_reader.hpp"

namespace {

robsid::LogOptions options_from(unsigned choice) {
  robsid::LogOptions options{.threads = 1};
  options.transpose = choice % 8 == 1;
  if (choice % 8 == 2) options.run = "1";
  if (choice % 8 == 3) options.time = "1";
  if (choice % 8 == 4) options.states = {"2-"};
  if (choice % 8 == 5) options.encoding = "utf-16";
  if (choice / 8 % 4 == 1) options.missing = {"-999,Bad"};
  if (choice / 8 % 4 == 2) options.dt = 1;
  return options;
}

void read_whole(const std::string& path, const robsid::LogOptions& options) {
  const robsid::Dataset dataset = robsid::read_log(path, options);
  const robsid::Index rows = dataset.signals.rows();
  if (dataset.runs.back().end != rows) std::abort();
  robsid::find_row(dataset, robsid::row_label(dataset, rows - 1));
}

void read_stream(const std::string& path, const robsid::LogOptions& options) {
  const robsid::Model model{.states = {"a"},
                            .clock = {.column = "time", .format = "%F %T", .sample_time = 1}};
  robsid::RowReader reader(model, path, options);
  while (const robsid::StreamRow* row = reader.next()) {
    if (row->values.size() != 1 || std::string(row->stamp).find('\n') != std::string::npos)
      std::abort();
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int kFile = memfd_create("log", 0);
  if (size == 0) return 0;
  if (ftruncate(kFile, 0) != 0 || pwrite(kFile, data + 1, size - 1, 0) < 0) std::abort();
  for (const auto read : {read_whole, read_stream}) {
    try {
      read("/dev/fd/" + std::to_string(kFile), options_from(data[0]));
    } catch (const robsid::InputError&) {  // NOLINT(bugprone-empty-catch): refusing is right.
    }
  }
  return 0;
}
