#include "io/log/log_source.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <unordered_map>
#include <utility>

#include "core/characters.hpp"
#include "core/require.hpp"
#include "io/binary/npy.hpp"
#include "io/encoding.hpp"

namespace robsid::io {
namespace {

/// "xlsx" and so on, or nothing.
std::string_view loader_format(std::string_view start, const std::string& path) {
  const std::string extension = lowercase(std::filesystem::path(path).extension().string());
  if (start.starts_with("PK\3\4") && extension != ".zip")
    return extension == ".npz" ? "npz" : "xlsx";
  if (start.starts_with("PAR1") && start.find('\0') != std::string_view::npos) return "parquet";
  if (start.starts_with("\xD0\xCF\x11\xE0")) return "xls";
  const bool is_binary = start.find('\0') != std::string_view::npos;
  return is_binary && (start.starts_with("MATLAB") || extension == ".mat") ? "mat" : "";
}

void refuse_archives(std::string_view start, const std::string& name) {
  constexpr auto kUnpackers =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"\x1F\x8B", "zcat"},
                                                                    {"BZh91AY", "bzcat"},
                                                                    {"\3757zXZ", "xzcat"},
                                                                    {"\x28\xB5\x2F\xFD", "zstdcat"},
                                                                    {"PK\3\4", "unzip -p"}});
  for (const auto& [magic, program] : kUnpackers) {
    require(!start.starts_with(magic),
            "{} is compressed, not text; unpack it first, as in `{} FILE | robsid fit -`", name,
            program);
  }
}

Bytes decoded(const Bytes& bytes, const std::string& encoding, const std::string& name,
              Spool& spool, Context& context) {
  constexpr Index kPieceBytes = 1 << 20U;
  Decoder decoder(encoding);
  Index line = 1;
  for (Index done = 0; done < bytes.size();) {
    context.poll();
    const std::string piece = bytes.read({done, done + kPieceBytes});
    std::string_view rest = piece;
    std::string text;
    decoder.decode(rest, text);
    line += std::ranges::count(text, '\n');
    require(rest.size() < piece.size(), "{}, line {}: {}", name, line, not_text_message(encoding));
    done += std::ssize(piece) - std::ssize(rest);
    spool.append(text);
  }
  return spool.take();
}

std::unique_ptr<LogSource> open_loaded(LoadedLog loaded, const std::string& name,
                                       const LogOptions& options) {
  std::unique_ptr<LogSource> source;
  if (auto* table = std::get_if<Table>(&loaded.content)) {
    table->name = name;
    source = open_table(std::move(*table), options);
  } else {
    source = open_text(Bytes(std::get<std::string>(std::move(loaded.content))), name, options);
  }
  for (const std::string& note : loaded.notes)
    source->notices.push_back({"left-out", fmt::format("{}: {}", name, note)});
  return source;
}

}  // namespace

std::unique_ptr<LogSource> open_file(const std::string& path, const LogOptions& options,
                                     Spool& spool, Context& context) {
  const std::string name = display_name(path);
  Bytes bytes(path, spool, context);
  require(bytes.size() > 0, "{} is empty", name);
  const std::string start = bytes.read({0, 256});
  if (start.starts_with(kNpyMagic))
    return open_table(read_npy(bytes, name, options.transpose), options);
  const std::string_view format = loader_format(start, path);
  if (format.empty()) {
    refuse_archives(start, name);
    if (!options.encoding.empty()) bytes = decoded(bytes, options.encoding, name, spool, context);
    require(
        !options.transpose || options.memory.bytes == 0 || bytes.size() <= options.memory.bytes / 4,
        "{} is too large to be transposed within the memory limit", name);
    return open_text(std::move(bytes), name, options);
  }
  require(path != "-", "standard input takes text or .npy; give the {} file by its path", format);
  require(
      options.loader != nullptr,
      "{} is a binary file ({}), not text: save it as CSV, or use the robsid command of the Python "
      "package, which reads it",
      name, format);
  return open_loaded(options.loader(path, format), name, options);
}

void make_names_distinct(std::vector<Profile>& columns) {
  std::unordered_map<std::string, int> uses;
  for (const Profile& column : columns) ++uses[column.name];
  for (std::size_t col = 0; col < columns.size(); ++col) {
    std::string& name = columns[col].name;
    if (!name.empty() && uses[name] > 1) name += fmt::format("#{}", col + 1);
  }
}

}  // namespace robsid::io
