#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "io/binary/stored_table.hpp"
#include "io/bytes.hpp"
#include "io/log/profile.hpp"
#include "io/log/request.hpp"
#include "io/log/row_store.hpp"
#include "robsid/log.hpp"

namespace robsid::io {

/// One file or table. Opening it looks at a sample of the rows; read() then parses them all, once.
class LogSource {
 public:
  LogSource() = default;
  LogSource(const LogSource&) = delete;
  LogSource& operator=(const LogSource&) = delete;
  virtual ~LogSource() = default;

  /// Appends the requested columns of every row to `store`, and tells what it skipped. Throws
  /// InputError at the first bad cell.
  virtual std::vector<Notice> read(const Request& request, RowStore& store,
                                   Context& context) const = 0;

  std::string name;  ///< For messages.
  std::vector<Profile> columns;
  std::vector<Notice> notices;
  Index expected_rows = 0;  ///< Rather too many than too few.
};

using LogSources = std::vector<std::unique_ptr<LogSource>>;

/// Tells the kind of file from its first bytes.
std::unique_ptr<LogSource> open_file(const std::string& path, const LogOptions& options,
                                     Spool& spool, Context& context);

/// `bytes` are UTF-8.
std::unique_ptr<LogSource> open_text(Bytes bytes, const std::string& name,
                                     const LogOptions& options);
std::unique_ptr<LogSource> open_table(Table table, const LogOptions& options);
std::unique_ptr<LogSource> open_table(StoredTable table, const LogOptions& options);

/// Names that occur twice get their column's number, as in "flow#3", so that none is picked by
/// chance.
void make_names_distinct(std::vector<Profile>& columns);

}  // namespace robsid::io
