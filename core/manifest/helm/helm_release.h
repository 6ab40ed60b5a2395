#pragma once

#include "manifest/reading.h"

/// Flux's HelmRelease, of v1 and v2.
namespace slipway::helm {

bool isRelease(const Resource& resource);
/// The folder of the release's chart, if that is in this repository.
std::optional<std::string> localChartOf(const Reading& reading, const Resource& release);
/// The release with the containers that its values show.
Workload releaseWorkload(Reading& reading, const Draft& environment, const Resource& release);

} // namespace slipway::helm
