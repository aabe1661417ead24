// For the files that write reports: fmt, and escaping.
#pragma once

// So that the program needs no libfmt.
#define FMT_HEADER_ONLY
#include <spdlog/fmt/fmt.h>

#include "protocol/service/reporting/escaping.hpp"
