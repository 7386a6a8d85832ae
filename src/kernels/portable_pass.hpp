#pragma once

#include <memory>

#include "core/wire.hpp"
#include "kernels/pass.hpp"

namespace robsid {

using PassKinds = Kinds<std::shared_ptr<const Pass>>;

/// Writes a pass of the class `Made` as the arguments from which another process can make it.
template <class Made, class... Args>
void describe_as(Writer& out, const Args&... args) {
  struct Kind {
    static std::shared_ptr<const Pass> decode(Reader& in) {
      struct Owner {
        std::tuple<Args...> args;
        Made pass = std::make_from_tuple<Made>(args);
      };
      const std::shared_ptr<Owner> owner(new Owner{{in.take<Args>()...}});
      return {owner, &owner->pass};
    }
  };
  PassKinds::encode<Kind>(out, args...);
}

}  // namespace robsid
