#pragma once

#include "cli/command.h"

/// Flags that several commands share.
namespace slipway::cli::flags {

/// They may stand before or after the command.
const Flags& global();
/// fluxctl's ways to reach its daemon.
const Flags& connection();

Flags all(std::initializer_list<Flags> groups);
/// `-n` and `--workload`. Some commands give `-w` or `-c` another meaning, as in fluxctl.
Flags workload(bool withShortName = true);
Flags controller();
Flags container();
Flags exclude();
Flags format();
Flags table();
/// For every command that commits.
Flags change();
/// For every command that moves images.
Flags release();

} // namespace slipway::cli::flags
