#pragma once

#include "manifest/reading.h"

namespace slipway {

/// A workload with the resource's identity and no containers.
Workload workloadFor(const Resource& resource);
/// Turns every draft into an environment, in the same order. It has no name yet.
std::vector<Environment> finishDrafts(Reading& reading);

} // namespace slipway
