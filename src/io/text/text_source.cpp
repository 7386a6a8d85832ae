#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "core/words.hpp"
#include "io/log/log_source.hpp"
#include "io/text/row_parser.hpp"
#include "io/text/sample.hpp"
#include "robsid/limits.hpp"

namespace robsid::io {
namespace {

// A chunk's text and rows stay in a core's own cache.
constexpr Index kChunkBytes = 256 << 10;
constexpr Index kSmallestChunkBytes = 32 << 10;
constexpr Index kChunksPerThread = 16;

/// The records that start within some bytes of the text.
struct Chunk {
  Range records{};  ///< From the first to the one after the last; or to the bad one.
  std::vector<double> values{};
  Index rows = 0;
  Index holes = 0;
  Index skipped = 0;
  int decimals = 0;
  std::string problem{};
  Range target{};  ///< The store's rows that `values` have yet to be copied to.
};

class TextSource final : public LogSource {
 public:
  TextSource(Bytes bytes, const std::string& label, const LogOptions& options)
      : bytes_(std::move(bytes)), missing_(options.missing) {
    Layout layout = find_layout(bytes_, label, options);
    name = label;
    columns = std::move(layout.columns);
    notices = std::move(layout.notices);
    expected_rows = layout.expected_rows;
    dialect_ = std::move(layout.dialect);
    rows_ = layout.rows;
  }

  /// Chunks are parsed in waves. Each guesses that a record starts after its first line end, which
  /// only a line break in quotes makes wrong; such a chunk is parsed again. Where a chunk's rows
  /// belong is known after its wave, so they are copied there in the next.
  std::vector<Notice> read(const Request& request, RowStore& store,
                           Context& context) const override {
    const Index size = std::clamp(rows_.size() / (2 * Index{context.threads()}) + 1,
                                  kSmallestChunkBytes, kChunkBytes);
    const Index count = (rows_.size() + size - 1) / size;
    std::vector<Chunk> wave(std::min(count, kChunksPerThread * context.threads()));
    const auto bytes_of = [&](Index index) {
      return Range{rows_.begin + index * size,
                   std::min(rows_.end, rows_.begin + (index + 1) * size)};
    };
    Chunk total{.records = {rows_.begin, rows_.begin}};
    for (Index first = 0; first < count + std::ssize(wave); first += std::ssize(wave)) {
      context.report("reading",
                     std::min(1.0, static_cast<double>(first) / static_cast<double>(count)));
      context.parallel_for(std::ssize(wave), [&](Index lane) {
        Chunk& chunk = wave[lane];
        store.fill(std::exchange(chunk.target, {}), chunk.values.data());
        if (first + lane < count)
          parse(bytes_of(first + lane), first + lane > 0, request, store, chunk);
      });
      for (Index lane = 0; lane < std::min(std::ssize(wave), count - first); ++lane) {
        Chunk& chunk = wave[lane];
        if (chunk.records.begin != total.records.end) {
          parse({total.records.end, bytes_of(first + lane).end}, false, request, store, chunk);
        }
        accept(chunk, store, total);
      }
      for (Chunk& chunk : wave) chunk.target = store.append(std::exchange(chunk.rows, 0));
    }
    return notes_on(total, request);
  }

 private:
  void accept(const Chunk& chunk, RowStore& store, Chunk& total) const {
    if (!chunk.problem.empty()) {
      refuse("{}, line {}, {}", name, line_number(bytes_, chunk.records.end), chunk.problem);
    }
    total.records.end = chunk.records.end;
    total.holes += chunk.holes;
    total.skipped += chunk.skipped;
    store.stamp_decimals = std::max(store.stamp_decimals, chunk.decimals);
  }

  [[nodiscard]] std::vector<Notice> notes_on(const Chunk& total, const Request& request) const {
    std::vector<Notice> notes;
    const bool holes_are_rows = !request.time && !request.run;
    if (const Index skipped = total.skipped + (holes_are_rows ? 0 : total.holes); skipped > 0) {
      notes.push_back(
          {"skipped-lines",
           fmt::format("{}: skipped {} among the rows: blank, comments or the header again", name,
                       counted(skipped, "line"))});
    }
    if (holes_are_rows && total.holes > 0) {
      notes.push_back(
          {"empty-rows", fmt::format("{}: took {} as missing: empty, or the header again", name,
                                     counted(total.holes, "row"))});
    }
    return notes;
  }

  /// Reads on past the range until its last record is surely whole.
  void parse(Range range, bool guess_start, const Request& request, RowStore& store,
             Chunk& chunk) const {
    thread_local std::string block;
    const Index start = range.begin - (guess_start ? 1 : 0);
    for (Index slack = kQuoteReach + kQuoteReach / 4;; slack *= 4) {
      const Index stop = std::min(bytes_.size(), std::max(start, range.end) + slack);
      bytes_.read({start, stop}, block);
      const std::string_view text = seal(block);
      const Index reached = parse_text(text, start, range.end, guess_start, request, store, chunk);
      if (stop == bytes_.size() || reached + kQuoteReach < stop) break;
      if (slack > kMaxLineBytes) refuse_long_line(name);
    }
    if (block.capacity() > 4 * kChunkBytes) std::string().swap(block);
  }

  /// Parses the records of `text`, which starts at `offset`, that start before `limit`. Returns how
  /// far it has looked.
  Index parse_text(std::string_view text, Index offset, Index limit, bool guess_start,
                   const Request& request, RowStore& store, Chunk& chunk) const {
    RowParser parser(dialect_, columns, request, missing_, &store.labels);
    const char* next =
        guess_start ? skip_line_end(find_line_end(text.data()), text.end()) : text.data();
    const auto position = [&] { return offset + (next - text.data()); };
    const Index slots = request.slots();
    chunk = {.records = {position(), position()}, .values = std::move(chunk.values)};
    while (position() < limit && next < text.end()) {
      if (std::ssize(chunk.values) < (chunk.rows + 1) * slots)
        chunk.values.resize(2 * (chunk.rows + 1) * slots);
      double* const row = chunk.values.data() + chunk.rows * slots;
      const RowParser::Outcome outcome = parser.parse(next, text.end(), row);
      if (outcome == RowParser::Outcome::kRow) [[likely]] {
        ++chunk.rows;
      } else if (outcome == RowParser::Outcome::kSkipped) {
        ++chunk.skipped;
      } else if (outcome == RowParser::Outcome::kHole) {
        ++chunk.holes;
        std::fill_n(row, slots, kMissing);
        chunk.rows += static_cast<Index>(!request.time && !request.run);
      } else {
        chunk.problem = parser.problem();
        break;
      }
      chunk.records.end = position();
    }
    chunk.decimals = parser.stamp_decimals();
    return position();
  }

  Bytes bytes_;
  MissingCells missing_;
  Dialect dialect_;
  Range rows_;
};

}  // namespace

std::unique_ptr<LogSource> open_text(Bytes bytes, const std::string& name,
                                     const LogOptions& options) {
  if (!options.transpose) return std::make_unique<TextSource>(std::move(bytes), name, options);
  return std::make_unique<TextSource>(transposed_text(bytes, name, options), name + " (transposed)",
                                      options);
}

}  // namespace robsid::io
