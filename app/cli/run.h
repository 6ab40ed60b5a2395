#pragma once

#include "cli/command.h"

namespace slipway::cli {

/// Parses the words after the program's name, runs their command and reports its failure.
Exit runCommandLine(const std::vector<std::string>& words);

} // namespace slipway::cli
