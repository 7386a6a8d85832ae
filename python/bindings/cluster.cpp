#include "robsid/cluster.hpp"

#include "bindings.hpp"
#include "robsid/errors.hpp"

namespace robsid::python {
namespace {

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

nb::bytes bytes_of(const std::string& text) { return nb::bytes(text.data(), text.size()); }

template <class Call>
auto released(const Call& call) {
  const GilReleased without_gil;
  return call();
}

/// The callable is borrowed, since an Exchange is copied and dropped without the GIL.
Exchange exchange_by(nb::handle callable) {
  return [callable](const std::string& request) {
    const GilHeld gil;
    if (!gil) throw Cancelled();
    std::vector<std::string> replies;
    for (const nb::handle reply : callable(bytes_of(request))) {
      replies.emplace_back(view_of(nb::cast<nb::bytes>(reply)));
    }
    return replies;
  };
}

}  // namespace

void bind_cluster(nb::module_& module) {
  nb::class_<PartPlace>(module, "PartPlace")
      .def_ro("rows", &PartPlace::rows)
      .def_ro("window", &PartPlace::window);
  module.def(
      "plan_parts",
      [](const std::vector<Index>& sizes, const FitOptions& options) {
        return plan_parts(sizes, options);
      },
      "partition_rows"_a, "options"_a);

  nb::class_<LogPart>(module, "LogPart")
      .def(nb::init<const Dataset&, const PartPlace&>(), "window"_a, "place"_a)
      .def(
          "reply",
          [](LogPart& part, const nb::bytes& request) {
            const std::string_view asked = view_of(request);
            return bytes_of(released([&] { return part.reply(asked); }));
          },
          "request"_a)
      .def(
          "scores",
          [](LogPart& part, const nb::bytes& history) {
            const std::string_view past = view_of(history);
            return released([&] { return part.scores(past); });
          },
          "history"_a);

  nb::class_<ClusterFit>(module, "ClusterFit")
      .def(
          "__init__",
          [](ClusterFit* self, const Dataset& head, const PartPlace& place,
             const FitOptions& options, nb::handle exchange) {
            const GilReleased without_gil;
            new (self) ClusterFit(head, place, options, exchange_by(exchange));
          },
          "head"_a, "place"_a, "options"_a, "exchange"_a, nb::keep_alive<1, 5>())
      .def_prop_ro("result", &ClusterFit::result, nb::rv_policy::copy)
      .def("assess", &ClusterFit::assess, WithoutGil())
      .def("history", [](const ClusterFit& cluster) { return bytes_of(cluster.history()); });
}

}  // namespace robsid::python
