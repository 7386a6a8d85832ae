#include "model_flags.hpp"

#include "log_flags.hpp"
#include "robsid/model_file.hpp"

namespace robsid::cli {

void add_model_flags(std::vector<Flag>& flags, ModelFlags& given) {
  flags.push_back({"MODEL", &given.model, "FILE", "A model from robsid fit -o", true});
  flags.push_back({"LOG", &given.logs, "...", "Logs, a run each; - is standard input", true});
  add_log_flags(flags, given.log);
}

std::pair<Model, LabelledLog> read_model_and_logs(const ModelFlags& given, Session& session,
                                                  const std::string& labels) {
  Model model = load_model(given.model);
  LabelledLog log = read_log_for(model, given.logs, in_session(given.log, session), labels);
  session.note(log.dataset.notices);
  return {std::move(model), std::move(log)};
}

}  // namespace robsid::cli
