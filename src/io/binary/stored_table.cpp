#include "io/binary/stored_table.hpp"

#include "core/require.hpp"
#include "io/encoding.hpp"
#include "robsid/limits.hpp"

namespace robsid::io {

TableTile::TableTile(const StoredTable& stored, Range rows) : stored_(&stored), rows_(rows) {
  if (!stored.file) return;
  const Index stride = stored.table.columns[0].stride;
  const std::vector<StoredTable::Place>& places = stored.places;
  const bool by_rows = places.back().offset - places[0].offset < stride;
  pieces_.resize(by_rows ? 1 : places.size());
  for (std::size_t col = 0; col < pieces_.size(); ++col) {
    const Index offset = places[col].offset;
    stored.file->read({offset + rows.begin * stride, offset + rows.end * stride}, pieces_[col]);
  }
  texts_.resize(places.size());
  for (Index col = 0; col < std::ssize(places); ++col) {
    if (!stored.table.columns[col].type.empty()) continue;
    Decoder decoder(places[col].encoding);
    for (Index row = rows.begin; row < rows.end; ++row) {
      std::string_view bytes(address(col, row), places[col].bytes);
      std::string text;
      decoder.decode(bytes, text);
      texts_[col].push_back(text.substr(0, text.find('\0')));
    }
  }
}

void require_few_enough_columns(Index columns, const std::string& name) {
  require(columns <= kMaxFileColumns,
          "{} has {} columns, and the limit is {}; --transpose swaps rows and columns", name,
          columns, kMaxFileColumns);
}

}  // namespace robsid::io
