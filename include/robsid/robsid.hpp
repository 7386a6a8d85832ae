#pragma once

// The whole public interface.
#include "robsid/csv.hpp"
#include "robsid/dataset.hpp"
#include "robsid/errors.hpp"
#include "robsid/files.hpp"
#include "robsid/fit.hpp"
#include "robsid/limits.hpp"
#include "robsid/log.hpp"
#include "robsid/model.hpp"
#include "robsid/model_file.hpp"
#include "robsid/regress.hpp"
#include "robsid/row_reader.hpp"
#include "robsid/simulate.hpp"
#include "robsid/state_space.hpp"
#include "robsid/summary.hpp"
#include "robsid/version.hpp"
