#pragma once

#include "manifest/reading.h"

namespace slipway::plain {

/// The manifests that no other source has claimed form one environment, except that sibling folders which hold
/// the same workloads form one each.
void readEnvironments(Reading& reading);

} // namespace slipway::plain
