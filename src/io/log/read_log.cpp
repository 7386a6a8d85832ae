#include "core/require.hpp"
#include "io/log/log_reader.hpp"
#include "io/time/sampling.hpp"

namespace robsid {

Dataset read_log(std::span<const std::string> paths, const LogOptions& options) {
  return io::read_all(paths, options).log.dataset;
}

Dataset read_log(const std::string& path, const LogOptions& options) {
  return read_log(std::span(&path, 1), options);
}

Dataset read_log(std::span<const Table> tables, const LogOptions& options) {
  return io::read_all(tables, options).log.dataset;
}

Dataset read_sample(const Table& table, const LogOptions& options) {
  return io::read_all(std::span(&table, 1), options, {.extent = io::Extent::kSample}).log.dataset;
}

Dataset read_part(const Table& table, const Dataset& sample, const LogOptions& options) {
  const Model like{.states = sample.states, .inputs = sample.inputs, .clock = sample.time.clock};
  Dataset part =
      io::read_all(std::span(&table, 1), options, {.model = &like, .extent = io::Extent::kPart})
          .log.dataset;
  if (like.clock.column.empty()) return retimed(std::move(part), {.sample_time = options.dt});
  require(!part.time.clock.column.empty(), "{} lacks the time \"{}\"", table.name,
          like.clock.column);
  return part;
}

Dataset retimed(Dataset dataset, const Clock& clock) {
  Timeline& time = dataset.time;
  time.clock = clock;
  time.gaps.clear();
  if (const auto window = step_window(clock); window && !clock.column.empty()) {
    time.gaps = io::find_gaps(ColumnCursor(time.stamps.values, 0), dataset.runs, *window);
  }
  return dataset;
}

LabelledLog read_log_for(const Model& model, std::span<const std::string> paths,
                         const LogOptions& options, const std::string& labels) {
  return io::read_all(paths, options, {&model, labels}).log;
}

LabelledLog read_log_for(const Model& model, std::span<const Table> tables,
                         const LogOptions& options, const std::string& labels) {
  return io::read_all(tables, options, {&model, labels}).log;
}

}  // namespace robsid
