#include "log_flags.hpp"

namespace robsid::cli {

void add_log_flags(std::vector<Flag>& flags, LogOptions& options) {
  flags.push_back({"--threads", &options.threads, "N", "Threads to use (default: all cores)"});
  add_group(flags, "Columns (names, globs such as 'L_T*', numbers from 1, ranges such as 2-5)",
            {{"--outputs,--states", &options.states, "COLUMNS",
              "The measured columns (default: the numbers left over)"},
             {"--inputs", &options.inputs, "COLUMNS", "The inputs (default: u, u1, u_flow, ...)"},
             {"--time", &options.time, "COLUMN", "The time (default: dates, or a name like time)"},
             {"--run", &options.run, "COLUMN", "The column that tells runs apart"},
             {"--ignore", &options.ignore, "COLUMNS", "Columns to leave out"}});
  add_group(
      flags, "Reading",
      {{"--transpose", &options.transpose, "", "Time runs along the columns"},
       {"--missing", &options.missing, "CELLS", "More cells that mean no value: -999,Bad"},
       {"--time-format", &options.time_format, "FORMAT",
        "'%d/%m/%Y %H:%M', number, or epoch-s, -ms, -us or -ns"},
       {"--dt", &options.dt, "STEP", "The sample time (default: the median step)"},
       {"--encoding", &options.encoding, "NAME", "Such as windows-1252 (default: UTF-8)"},
       {"--separator", &options.separator, "CHAR", "A character, tab or blanks (default: found)"},
       {"--decimal", &options.decimal, "MARK", ". or , (default: found)"}});
}

LogOptions in_session(LogOptions options, Session& session) {
  options.progress = session.progress();
  options.loader = session.loader();
  return options;
}

Dataset read_logs(std::span<const std::string> paths, const LogOptions& options, Session& session) {
  Dataset dataset = read_log(paths, in_session(options, session));
  session.note(dataset.notices);
  return dataset;
}

}  // namespace robsid::cli
