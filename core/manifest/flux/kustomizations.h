#pragma once

#include "manifest/deployers.h"

namespace slipway::flux {

/// A Flux v2 Kustomization is an environment.
void readKustomization(Reading& reading, Deployers& deployers, const Resource& resource);

} // namespace slipway::flux
