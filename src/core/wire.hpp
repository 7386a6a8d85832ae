#pragma once

// Values as bytes, for other processes of the same version of the library on the same kind of
// processor, and for scratch files. It is no format for storage.

#include <cstring>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include "robsid/types.hpp"

/// Lets a struct cross the wire. It stops compiling when the struct gains a member.
#define ROBSID_WIRE(Type, ...)                                           \
  inline void transfer(auto& wire, std::type_identity_t<Type>& object) { \
    auto& [__VA_ARGS__] = object;                                        \
    wire(__VA_ARGS__);                                                   \
  }

namespace robsid {

/// Walks over values for a Writer or a Reader, which is `Self` and has bytes() and count().
template <class Self>
class Wire {
 public:
  template <class... Values>
  void operator()(Values&&... values) {
    // A Writer changes nothing, and so one walk serves both.
    (walk(const_cast<std::remove_cvref_t<Values>&>(values)), ...);  // NOLINT
  }

 private:
  Wire() = default;
  friend Self;

  template <class Value>
  void walk_all(Value* values, Index size) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      self().bytes(values, size * sizeof(Value));
    } else {
      for (Index k = 0; k < size; ++k) walk(values[k]);
    }
  }

  template <class Value>
  void walk(Value& value) {
    if constexpr (requires { transfer(self(), value); }) {
      transfer(self(), value);
    } else if constexpr (std::is_trivially_copyable_v<Value>) {
      walk_all(&value, 1);
    } else if constexpr (requires { value.rows(); }) {
      const Index rows = self().count(value.rows());
      const Index cols = self().count(value.cols());
      if (rows != value.rows() || cols != value.cols()) value.resize(rows, cols);
      walk_all(value.data(), value.size());
    } else if constexpr (requires { value.has_value(); }) {
      if (self().count(value ? 1 : 0) == 1) walk(value ? *value : value.emplace());
    } else {
      if (const Index size = self().count(std::ssize(value)); size != std::ssize(value)) {
        value.resize(size);
      }
      walk_all(value.data(), std::ssize(value));
    }
  }

  Self& self() { return static_cast<Self&>(*this); }
};

class Writer : public Wire<Writer> {
 public:
  void bytes(const void* data, std::size_t size) {
    if (size > 0) text.append(static_cast<const char*>(data), size);
  }
  Index count(Index own) {
    bytes(&own, sizeof own);
    return own;
  }

  std::string text;
};

/// Reads into values that are still as their default constructors left them.
class Reader : public Wire<Reader> {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  void bytes(void* data, std::size_t size) {
    if (size > rest_.size()) throw std::runtime_error("a message between processes is cut short");
    if (size > 0) std::memcpy(data, rest_.data(), size);
    rest_.remove_prefix(size);
  }
  Index count(Index /*own*/) { return take<Index>(); }

  template <class Value>
  Value take() {
    Value value{};
    (*this)(value);
    return value;
  }

 private:
  std::string_view rest_;
};

/// Rebuilds a `Product` of whichever kind a message names. A kind has a static decode(Reader&), and
/// is known in every process that links the code which sends it.
template <class Product>
class Kinds {
 public:
  template <class Kind, class... Values>
  static void encode(Writer& out, const Values&... values) {
    out(name<Kind>, values...);
  }

  static Product decode(Reader& in) { return known().at(in.take<std::string>())(in); }

 private:
  static std::map<std::string, Product (*)(Reader&)>& known() {
    static std::map<std::string, Product (*)(Reader&)> kinds;
    return kinds;
  }

  template <class Kind>
  static inline const std::string name =
      known().emplace(typeid(Kind).name(), &Kind::decode).first->first;
};

}  // namespace robsid
