#include "identify/choice/order_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "identify/tuning.hpp"

namespace robsid::choice {
namespace {

using Tasks = std::vector<std::function<void()>>;

std::vector<Index> affordable_orders(const Family& family) {
  const subspace::Records& records = family.outputs.records();
  const Index outputs = records.outputs.rows();
  std::vector<Index> orders(tuning::kOrders.begin(), tuning::kOrders.end());
  std::erase_if(orders, [&](Index order) {
    const auto lines = static_cast<double>((family.wiring.channels(outputs) + 3) * order);
    return order > std::max(tuning::kLeastTopOrder, outputs) &&
           lines * lines * static_cast<double>(records.rows()) > tuning::kMostPassWork;
  });
  return orders;
}

/// A low order that is given is reached from below too, since that finds slow poles and delays.
std::vector<Index> orders_to_fit(const Family& family) {
  const std::optional<Index> given = family.order;
  if (!given) return affordable_orders(family);
  std::vector<Index> all{*given};
  while (*given <= tuning::kMostGrownOrder && all[0] > 1) all.insert(all.begin(), all[0] - 1);
  return all;
}

/// Climbs the orders of one family in rounds. In each, the last order is scored, and the next is
/// fitted at the same time if it is needed whatever that score is.
class Ladder {
 public:
  explicit Ladder(const Family& family)
      : family_(family), orders_(orders_to_fit(family)), last_(stateless(family)) {}

  void plan(Tasks& tasks) {
    fitting_ = !ended_ && next_ < orders_.size() && !(unscored_ && ends_after(misses_ + 1));
    if (fitting_) tasks.emplace_back([&] { fitted_ = fit_order(family_, orders_[next_], last_); });
    if (unscored_) tasks.emplace_back([&] { scored_ = contenders_from(family_, last_); });
  }

  void take_results() {
    if (std::exchange(unscored_, false)) {
      misses_ = enter(std::exchange(scored_, {})) ? 0 : misses_ + 1;
      ended_ = ends_after(misses_);
    }
    if (!fitting_) return;
    const Index order = orders_[next_++];
    ended_ = !fitted_ || (!family_.order && order > 1 &&
                          !family_.criterion.affords(fitted_->estimate.form.parameters(), order));
    if (ended_) return;
    last_ = std::move(*fitted_);
    unscored_ = order == family_.order.value_or(order);
  }

  std::vector<Contender>& contenders() { return contenders_; }

 private:
  /// A plant with many resonances gains little from each, so a poor best does not end it early.
  [[nodiscard]] bool ends_after(int misses) const {
    const Index order = last_.estimate.form.order();
    return misses >= (family_.leads ? tuning::kPatience : 1) ||
           (misses > 0 && best_is_fair_ &&
            order >= std::max(tuning::kLeastTopOrder, 2 * best_order_));
  }

  /// Returns whether the criterion has fallen.
  bool enter(std::vector<Contender> fresh) {
    const Criterion& criterion = family_.criterion;
    bool better = false;
    for (Contender& contender : fresh) {
      const Score& score = contender.score;
      const auto is_worse = [&](const Contender& other) {
        return criterion.value(other.score, score.overdispersion) >
               criterion.value(score, score.overdispersion);
      };
      if (std::ranges::all_of(contenders_, is_worse)) {
        better = true;
        best_order_ = score.structure.order;
        best_is_fair_ = criterion.runs_well(score.fitted.array().log().mean());
      }
      contenders_.push_back(std::move(contender));
    }
    return better;
  }

  const Family& family_;
  std::vector<Index> orders_;
  std::size_t next_ = 0;
  Refined last_;
  bool unscored_ = false;  // the last
  bool fitting_ = false;
  bool ended_ = false;
  std::optional<Refined> fitted_;
  std::vector<Contender> scored_;
  std::vector<Contender> contenders_;
  int misses_ = 0;
  Index best_order_ = 0;
  bool best_is_fair_ = false;
};

}  // namespace

std::vector<Contender> search_orders(std::span<const Family> families,
                                     const std::function<void()>& beside, Context& context) {
  std::vector<Ladder> ladders(families.begin(), families.end());
  for (Tasks tasks{beside};; tasks.clear()) {
    context.poll();
    for (Ladder& ladder : ladders) ladder.plan(tasks);
    if (tasks.empty()) break;
    context.parallel_for(std::ssize(tasks), [&](Index task) { tasks[task](); });
    for (Ladder& ladder : ladders) ladder.take_results();
  }
  std::vector<Contender> all;
  for (Ladder& ladder : ladders) std::ranges::move(ladder.contenders(), std::back_inserter(all));
  return all;
}

}  // namespace robsid::choice
