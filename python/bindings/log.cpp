#include "log.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>

#include "bindings.hpp"
#include "robsid/errors.hpp"

namespace robsid::python {
namespace {

using Texts = std::vector<std::string>;

/// `cells` is a list of strings or a flat NumPy array, of dates too.
Column to_column(std::string name, nb::handle cells) {
  if (nb::isinstance<nb::list>(cells))
    return {.name = std::move(name), .text = nb::cast<Texts>(cells)};
  const nb::object interface = cells.attr("__array_interface__");
  const auto address = nb::cast<std::uintptr_t>(interface["data"][0]);
  return {.name = std::move(name),
          .type = nb::cast<std::string>(interface["typestr"]),
          .data = reinterpret_cast<const void*>(address),  // NOLINT(performance-no-int-to-ptr)
          .stride = nb::cast<Index>(cells.attr("strides")[0])};
}

/// `table` is a robsid._frames.Table.
Table to_table(nb::handle table) {
  Table result{.name = nb::cast<std::string>(table.attr("name"))};
  result.owner = {table.inc_ref().ptr(), [](PyObject* object) {
                    if (const GilHeld gil; gil) Py_DECREF(object);
                  }};
  for (const nb::handle column : table.attr("columns")) {
    const nb::object cells = column.attr("cells");
    const auto rows = static_cast<Index>(nb::len(cells));
    if (!result.columns.empty() && rows != result.rows) {
      throw InputError("the columns of " + result.name + " differ in length");
    }
    result.rows = rows;
    result.columns.push_back(to_column(nb::cast<std::string>(column.attr("name")), cells));
    result.columns.back().is_index = nb::cast<bool>(column.attr("is_index"));
  }
  return result;
}

template <class Log>
std::pair<Dataset, Vector> read_released(const std::vector<Log>& logs, LogOptions options,
                                         const Model* model, const std::string& labels) {
  options.progress = interruptible();
  options.loader = python_loader();
  const GilReleased without_gil;
  if (model == nullptr) return {read_log(std::span(logs), options), {}};
  LabelledLog log = read_log_for(*model, std::span(logs), options, labels);
  return {std::move(log.dataset), std::move(log.labels)};
}

}  // namespace

Loader python_loader() {
  return [](const std::string& path, std::string_view format) {
    const GilHeld gil;
    if (!gil) throw Cancelled();
    try {
      const nb::object loaded =
          nb::module_::import_("robsid._loaders").attr("load")(std::filesystem::path(path), format);
      const nb::object content = loaded[0];
      LoadedLog log{.notes = nb::cast<Texts>(loaded[1])};
      if (nb::isinstance<nb::str>(content)) {
        log.content = nb::cast<std::string>(content);
      } else {
        log.content = to_table(content);
      }
      return log;
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_ValueError)) throw;
      throw InputError(nb::str(error.value()).c_str());
    }
  };
}

void bind_log(nb::module_& module) {
  nb::class_<LogOptions>(module, "LogOptions")
      .def(nb::init())
      .def_rw("states", &LogOptions::states)
      .def_rw("inputs", &LogOptions::inputs)
      .def_rw("no_inputs", &LogOptions::no_inputs)
      .def_rw("ignore", &LogOptions::ignore)
      .def_rw("time", &LogOptions::time)
      .def_rw("run", &LogOptions::run)
      .def_rw("transpose", &LogOptions::transpose)
      .def_rw("missing", &LogOptions::missing)
      .def_rw("time_format", &LogOptions::time_format)
      .def_rw("dt", &LogOptions::dt)
      .def_rw("encoding", &LogOptions::encoding)
      .def_rw("separator", &LogOptions::separator)
      .def_rw("decimal", &LogOptions::decimal)
      .def_rw("threads", &LogOptions::threads)
      .def(
          "limit_memory",
          [](LogOptions& options, std::string_view size) {
            options.memory.bytes = parse_memory(size);
          },
          "size"_a);

  module.def(
      "read_files",
      [](const std::vector<std::filesystem::path>& paths, const LogOptions& options,
         const Model* model, const std::string& labels) {
        return read_released(Texts(paths.begin(), paths.end()), options, model, labels);
      },
      "paths"_a, "options"_a, "model"_a.none(), "labels"_a);
  module.def(
      "read_part",
      [](nb::handle given, const Dataset* sample, const LogOptions& options) {
        const Table table = to_table(given);
        const GilReleased without_gil;
        return sample == nullptr ? read_sample(table, options) : read_part(table, *sample, options);
      },
      "table"_a, "sample"_a.none(), "options"_a);
  module.def(
      "retimed",
      [](const Dataset& dataset, const Dataset& like) { return retimed(dataset, like.time.clock); },
      "dataset"_a, "like"_a, WithoutGil());
  module.def(
      "read_tables",
      [](const std::vector<nb::object>& given, const LogOptions& options, const Model* model,
         const std::string& labels) {
        std::vector<Table> tables;
        tables.reserve(given.size());
        for (const nb::object& table : given) tables.push_back(to_table(table));
        return read_released(tables, options, model, labels);
      },
      "tables"_a, "options"_a, "model"_a.none(), "labels"_a);
}

}  // namespace robsid::python
