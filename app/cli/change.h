#pragma once

#include "cli/session.h"
#include "release/updates.h"

namespace slipway::cli {

/// The usage errors of every command that commits. Ask before any work.
Status checkChangeFlags(const Options& options);
UpdateOptions updateOptions(const Options& options);
/// Takes a request the rest of the way: plan, review, proof, commit, push and watch, as the flags say.
Result<Exit> carryOut(Session& session, const Result<Request>& request);
/// The same for wishes that no registry has been asked about yet.
Result<Exit> completeAndCarryOut(Session& session, const Request& request);

} // namespace slipway::cli
