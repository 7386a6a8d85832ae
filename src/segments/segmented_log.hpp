#pragma once

#include "segments/question.hpp"

namespace robsid {

/// A log as a fit sees it, wherever its rows are: segments that answer questions.
class SegmentedLog {
 public:
  /// `head` and `context` must outlive it.
  SegmentedLog(const Dataset& head, const Segmentation& segmentation, Context& context)
      : head_(&head), segmentation_(segmentation), context_(&context) {}
  SegmentedLog(const SegmentedLog&) = delete;
  SegmentedLog& operator=(const SegmentedLog&) = delete;
  virtual ~SegmentedLog() = default;

  /// The log's names and clock, with as many of its rows as this process has.
  [[nodiscard]] const Dataset& head() const { return *head_; }
  [[nodiscard]] virtual bool is_local() const = 0;
  [[nodiscard]] const Segmentation& segmentation() const { return segmentation_; }
  [[nodiscard]] Context& context() const { return *context_; }

  /// One pass: kVisit(segment, args...) for every segment, merged in their order.
  template <auto kVisit, class... Args>
  auto ask(const Args&... args) {
    using Kind = QuestionKind<kVisit>;
    return std::any_cast<typename Kind::Answer>(answer(Kind::make(args...)));
  }

  virtual std::any answer(const Question& question) = 0;

 private:
  const Dataset* head_;
  Segmentation segmentation_;
  Context* context_;
};

}  // namespace robsid
