#pragma once

#include "cli/command.h"

namespace slipway::cli {

struct Invocation {
    const Subcommand* command = nullptr; ///< None if the arguments ask for help or the version.
    Options options;
    std::string answer; ///< That help or version.
};

/// `words` leaves out the program's name. Fails with `usage`.
Result<Invocation> parseArguments(const std::vector<std::string>& words);

} // namespace slipway::cli
