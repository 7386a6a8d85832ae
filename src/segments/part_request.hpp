#pragma once

#include <string>
#include <vector>

#include "core/require.hpp"
#include "core/wire.hpp"
#include "robsid/version.hpp"

namespace robsid {

/// A question, and how many that changed the segments went before it. A part that has missed some
/// of those replies with nothing, and the request is then sent again with them all.
struct PartRequest {
  std::string sender{version()};
  Index changes = 0;
  std::vector<std::string> history{};  ///< Those changes, or none of them.
  std::string question{};

  [[nodiscard]] std::string encoded() const {
    Writer out;
    out(sender, changes, history, question);
    return std::move(out.text);
  }

  static PartRequest decode(std::string_view bytes) {
    Reader in(bytes);
    PartRequest request;
    in(request.sender);
    require(request.sender == version(), "a worker has robsid {}, but the client has {}", version(),
            request.sender);
    in(request.changes, request.history, request.question);
    return request;
  }
};

}  // namespace robsid
