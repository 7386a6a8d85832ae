// Datasets and fits as nested tuples of plain values and arrays, which Python can pickle.

#include <algorithm>
#include <tuple>
#include <type_traits>

#include "bindings.hpp"
#include "robsid/cluster.hpp"
#include "robsid/errors.hpp"
#include "robsid/fit.hpp"
#include "robsid/model_file.hpp"
#include "robsid/version.hpp"

namespace robsid::python {
namespace {

// A struct that gains a member stops compiling here until the member is listed, in its place.
#define ROBSID_MEMBERS(Type, ...)                    \
  auto members(std::type_identity_t<Type>& object) { \
    auto& [__VA_ARGS__] = object;                    \
    return std::tie(__VA_ARGS__);                    \
  }

ROBSID_MEMBERS(Range, begin, end)
ROBSID_MEMBERS(Notice, kind, message, columns)
ROBSID_MEMBERS(StepWindow, shortest, longest)
ROBSID_MEMBERS(Clock, column, format, sample_time, window, every)
ROBSID_MEMBERS(ZoneChange, row, minutes)
ROBSID_MEMBERS(Stamps, values, origin, decimals, zones)
ROBSID_MEMBERS(Timeline, clock, gaps, stamps)
ROBSID_MEMBERS(Dataset, signals, states, inputs, runs, time, notices, ignored, run_names,
               source_rows)
ROBSID_MEMBERS(StuckReadings, state, rows)
ROBSID_MEMBERS(Findings, scores, flagged, stuck, standard_errors, flagged_steps, on_disk)
ROBSID_MEMBERS(Constraints, a, b, offset, trusted, max_norm, lower, upper, directions, channels,
               noise_bound, d)
ROBSID_MEMBERS(Structure, lags, input_lags, delay, offset, direct, order)
ROBSID_MEMBERS(Candidate, structure, error, chosen)
ROBSID_MEMBERS(Selection, candidates, free_run, feedback, held_out_fit)
ROBSID_MEMBERS(Fit, model, method, status, objective, lower_bound, iterations, steps, missing_steps,
               notices, dataset, constraints, findings, selection)
ROBSID_MEMBERS(PartPlace, rows, window, segments, log_rows, history)
#undef ROBSID_MEMBERS

/// What a finished fit still needs of its options.
auto members(FitOptions& options) { return std::tie(options.false_alarm_rate, options.threads); }

template <class Value>
concept Record = requires(Value& value) { members(value); };
template <class Value>
concept RecordList =
    Record<typename Value::value_type> && requires(Value& list) { list.resize(0); };
template <class Value>
concept OptionalRecord =
    Record<typename Value::value_type> && requires(Value& value) { value.reset(); };

template <class Value>
nb::object packed(Value& value) {
  if constexpr (Record<Value>) {
    return std::apply([](auto&... member) { return nb::make_tuple(packed(member)...); },
                      members(value));
  } else if constexpr (RecordList<Value>) {
    nb::list entries;
    for (auto& entry : value) entries.append(packed(entry));
    return entries;
  } else if constexpr (OptionalRecord<Value>) {
    return value ? packed(*value) : nb::none();
  } else if constexpr (std::is_enum_v<Value>) {
    return nb::int_(static_cast<int>(value));
  } else if constexpr (std::is_same_v<Value, Model>) {
    return nb::cast(to_json(value));
  } else if constexpr (std::is_same_v<Value, Signals>) {
    Matrix columns(value.cols(), value.rows());
    for (Index col = 0; col < value.cols(); ++col) {
      std::ranges::copy(value.column(col), columns.row(col).data());
    }
    return nb::cast(std::move(columns));
  } else {
    return nb::cast(value, nb::rv_policy::copy);
  }
}

template <class Value>
void unpack(nb::handle state, Value& value) {
  if constexpr (Record<Value>) {
    int index = 0;
    std::apply([&](auto&... member) { (unpack(state[index++], member), ...); }, members(value));
  } else if constexpr (RecordList<Value>) {
    for (const nb::handle entry : state) unpack(entry, value.emplace_back());
  } else if constexpr (OptionalRecord<Value>) {
    if (!state.is_none()) unpack(state, value.emplace());
  } else if constexpr (std::is_enum_v<Value>) {
    value = static_cast<Value>(nb::cast<int>(state));
  } else if constexpr (std::is_same_v<Value, Model>) {
    value = model_from_json(nb::cast<std::string>(state));
  } else if constexpr (std::is_same_v<Value, Signals>) {
    const auto columns = std::make_shared<Matrix>(nb::cast<Matrix>(state));
    value = Signals({columns, columns->data()}, columns->cols(), columns->rows(), columns->cols());
  } else {
    value = nb::cast<Value>(state);
  }
}

/// Adds the methods to a class that is already bound. An unpickled value starts as `blank`.
template <class Value>
void make_picklable(const Value& blank = {}) {
  nb::borrow<nb::class_<Value>>(nb::type<Value>())
      .def("__getstate__", [](Value& value) { return nb::make_tuple(version(), packed(value)); })
      .def("__setstate__", [blank](Value& place, const std::pair<std::string, nb::object>& state) {
        if (state.first != version()) {
          throw InputError("this was pickled by robsid " + state.first +
                           "; only models and their files pass between versions");
        }
        Value value = blank;
        unpack(state.second, value);
        new (&place) Value(std::move(value));
      });
}

}  // namespace

void bind_pickling() {
  make_picklable<Dataset>();
  make_picklable<Fit>();
  make_picklable<PartPlace>();
  make_picklable<FitOptions>({.progress = interruptible()});
}

}  // namespace robsid::python
