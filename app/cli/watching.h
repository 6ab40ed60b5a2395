#pragma once

#include "cli/session.h"
#include "release/plan.h"

#include <chrono>

/// `--watch`
namespace slipway::cli {

/// Reads `--watch-timeout`, which is in Go's notation: `90s`, `1m30s`, `1h`. Fails with `usage`.
Result<std::chrono::milliseconds> watchLimit(const Options& options);
/// The contexts of the plan's environments. Fails if one has none, so ask before committing.
Result<cluster::Bindings> watchedContexts(const Session& session, const Plan& plan);
Status watchRelease(const Session& session, const Plan& plan, const Inventory& released,
                    const cluster::Bindings& bindings);

} // namespace slipway::cli
