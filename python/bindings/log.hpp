#pragma once

#include "robsid/log.hpp"

namespace robsid::python {

/// Hands xlsx, Parquet, MAT and npz files to robsid._loaders, which is imported only then. It is
/// called without the GIL.
Loader python_loader();

}  // namespace robsid::python
