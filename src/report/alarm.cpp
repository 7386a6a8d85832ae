#include <fmt/core.h>

#include "core/words.hpp"
#include "io/json.hpp"
#include "robsid/watch.hpp"

namespace robsid {

std::string summary(const Alarm& alarm) {
  const std::string channels = listed(alarm.channels, 3);
  if (!alarm.over)
    return fmt::format("ALARM  {}  score {:.3g}  {}\n", alarm.from, alarm.peak, channels);
  return fmt::format("ended  {}  peak {:.3g}  {}  ({} from {})\n", alarm.to, alarm.peak, channels,
                     counted(alarm.end - alarm.start + 1, "row"), alarm.from);
}

std::string to_json(const Alarm& alarm) {
  return dump_json_line({{"event", alarm.over ? "ended" : "alarm"},
                         {"start", alarm.start},
                         {"end", alarm.end},
                         {"from", alarm.from},
                         {"to", alarm.to},
                         {"peak", alarm.peak},
                         {"channels", alarm.channels}});
}

std::string summary(const WatchTotals& totals) {
  return fmt::format("{} in {}; {} scored, {} bad", counted(totals.alarms, "alarm"),
                     counted(totals.rows, "row"), totals.scored, totals.bad);
}

}  // namespace robsid
