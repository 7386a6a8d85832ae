#include "io/text/line_stream.hpp"

#include <utility>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/text/cells.hpp"
#include "io/text/sample.hpp"
#include "io/text/tokenizer.hpp"
#include "robsid/limits.hpp"

namespace robsid::io {

LineStream::LineStream(const std::string& path, const LogOptions& options)
    : name_(display_name(path)),
      encoding_(options.encoding),
      file_(path),
      context_(1, options.progress) {
  if (!encoding_.empty()) decoder_.emplace(encoding_);
  context_.report("reading", kMissing);
}

std::string_view LineStream::next() {
  for (;;) {
    // A line is given at its CR, so the rest of a CR LF may come later.
    while (after_return_ && next_ < whole_ && is_line_end(buffer_[next_])) {
      after_return_ = buffer_[next_++] == '\r';
    }
    if (next_ < whole_) break;
    if (ended_) return {};
    refill();
  }
  const char* const first = buffer_.data() + next_;
  const char* const last = find_line_end(first);
  after_return_ = *last == '\r';
  next_ += last + 1 - first;
  ++line_;
  return {first, last + 1};
}

bool LineStream::ready() const {
  std::size_t next = next_;
  while (next < whole_ && (is_line_end(buffer_[next]) || is_blank(buffer_[next]))) ++next;
  return next < whole_ || ended_;
}

void LineStream::refill() {
  buffer_.resize(size_);
  buffer_.erase(0, std::exchange(next_, 0));
  const std::size_t kept = buffer_.size();
  if (static_cast<Index>(kept) > kMaxLineBytes) refuse_long_line(name_);
  ended_ = !file_.read_some(decoder_ ? undecoded_ : buffer_, context_);
  if (decoder_) {
    std::string_view rest = undecoded_;
    require(decoder_->decode(rest, buffer_), "{}, after line {}: {}", name_, line_,
            not_text_message(encoding_));
    undecoded_.erase(0, undecoded_.size() - rest.size());
  }
  if (ended_ && !buffer_.empty()) buffer_ += '\n';
  size_ = buffer_.size();
  const std::size_t last = std::string_view(buffer_).substr(kept).find_last_of("\r\n");
  whole_ = last == std::string_view::npos ? 0 : kept + last + 1;
  seal(buffer_);
}

}  // namespace robsid::io
