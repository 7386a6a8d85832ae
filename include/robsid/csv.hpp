#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "robsid/dataset.hpp"
#include "robsid/fit.hpp"

namespace robsid {

/// Takes text piece by piece, such as AtomicFile::write.
using TextSink = std::function<void(std::string_view)>;

struct CsvColumn {
  std::string name{};
  MatrixView values{};  ///< One column, with a value per row of the dataset.
};

/// The states and inputs of a dataset, which must outlive the result.
std::vector<CsvColumn> csv_columns(const Dataset& dataset);

/// Writes a header and a line per row of `dataset`: its run if there are several, its stamp if it
/// has one, and `columns`. Numbers read back exactly, and missing ones are left empty. A name that
/// a spreadsheet would run as a formula gets an apostrophe in front.
void write_csv(const Dataset& dataset, const std::vector<CsvColumn>& columns, const TextSink& sink,
               int threads = 0, const Progress& progress = {});

/// Writes each row's score, flag and estimated disturbances in that way, after its number if it has
/// no stamp. Memory does not grow with the log. Throws InputError if the fit has no findings.
void write_steps(const Fit& fit, const TextSink& sink, int threads = 0,
                 const Progress& progress = {});

}  // namespace robsid
