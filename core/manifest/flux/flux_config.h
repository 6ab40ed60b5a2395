#pragma once

#include "manifest/kustomize/builder.h"

namespace slipway::flux {

/// Each target of a Flux v1 `.flux.yaml` is an environment.
void readConfiguredTargets(Reading& reading, kustomize::Builder& builder);

} // namespace slipway::flux
