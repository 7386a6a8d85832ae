#pragma once

// A question is a function that visits one segment, with its further arguments. The answers of
// consecutive segments merge: numbers add up, lists are joined, and structs have a merge().

#include <any>
#include <functional>
#include <memory>

#include "segments/segment.hpp"
#include "segments/wire_types.hpp"

namespace robsid {

/// Takes in the answer of the segments that follow.
template <class Answer>
void merge_answers(Answer& answer, Answer& later) {
  if constexpr (std::is_arithmetic_v<Answer>) {
    answer += later;
  } else if constexpr (requires { answer.merge(later); }) {
    answer.merge(later);
  } else {
    answer.insert(answer.end(), std::make_move_iterator(later.begin()),
                  std::make_move_iterator(later.end()));
  }
}

/// The answer to a question that only changes the segments.
struct Done {
  void merge(const Done& /*later*/) {}
};

/// Answers side by side, as for several columns, that merge one by one.
template <class Answer>
struct Each {
  std::vector<Answer> answers;

  void merge(Each& later) {
    for (std::size_t k = 0; k < answers.size(); ++k) merge_answers(answers[k], later.answers[k]);
  }
  friend void transfer(auto& wire, Each& each) { wire(each.answers); }
};

/// A question with its types erased.
struct Question {
  bool changes = false;  ///< Whether it edits the segments' states.
  std::function<std::any(Segment&)> visit;
  std::function<void(Writer&)> encode;
  void (*merge)(std::any& answer, std::any& later) = nullptr;
  void (*encode_answer)(Writer&, const std::any&) = nullptr;
  std::any (*decode_answer)(Reader&) = nullptr;
  std::shared_ptr<const void> arguments{};  ///< Set if it owns them.

  /// Merges `later` into an answer that may still be empty.
  void add(std::any& answer, std::any& later) const {
    if (answer.has_value()) {
      merge(answer, later);
    } else {
      answer = std::move(later);
    }
  }
};

using QuestionKinds = Kinds<Question>;

template <auto kVisit>
struct QuestionKind;

template <class Result, class Visited, class... Params, Result (*kVisit)(Visited&, Params...)>
struct QuestionKind<kVisit> {
  using Answer = Result;

  /// The arguments must outlive the question.
  static Question make(const std::remove_cvref_t<Params>&... args) {
    return {.changes = !std::is_const_v<Visited>,
            .visit = [&](Segment& segment) { return std::any(kVisit(segment, args...)); },
            .encode = [&](Writer& out) { QuestionKinds::encode<QuestionKind>(out, args...); },
            .merge =
                [](std::any& answer, std::any& later) {
                  merge_answers(std::any_cast<Answer&>(answer), std::any_cast<Answer&>(later));
                },
            .encode_answer = [](Writer& out,
                                const std::any& own) { out(std::any_cast<const Answer&>(own)); },
            .decode_answer = [](Reader& in) { return std::any(in.take<Answer>()); }};
  }

  static Question decode(Reader& in) {
    const auto args = std::make_shared<std::tuple<std::remove_cvref_t<Params>...>>();
    std::apply(in, *args);
    Question question = std::apply(make, *args);
    question.arguments = args;
    return question;
  }
};

}  // namespace robsid
