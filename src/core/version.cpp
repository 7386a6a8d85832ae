#include "robsid/version.hpp"

namespace robsid {

std::string_view version() { return ROBSID_VERSION; }

}  // namespace robsid
