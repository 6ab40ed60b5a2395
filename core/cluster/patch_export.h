#pragma once

#include "cluster/binding.h"
#include "release/request.h"

namespace slipway::cluster {

/// What a person can run to move one live workload at once. Slipway only prints it.
struct PatchCommand {
    ContainerKey workload;
    std::vector<std::string> patch; ///< The program and its arguments.
    std::vector<std::string> check; ///< Prints the images of the live spec.
    std::vector<std::string> wait;  ///< Follows the rollout; empty for a kind that has none.
};

/// One command for each workload that the wishes name. Runs nothing. Fails with `cannot-patch` where no patch can
/// work, as for a Job.
Result<std::vector<PatchCommand>> exportPatches(const Inventory& inventory, const std::vector<ImageWish>& wishes,
                                                const Bindings& bindings = {});
/// The commands, one on each line, quoted for a POSIX shell.
std::string patchScript(const std::vector<PatchCommand>& commands);

} // namespace slipway::cluster
