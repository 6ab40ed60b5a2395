#pragma once

#include "manifest/kustomize/builder.h"

namespace slipway::kustomize {

/// Each kustomization that nothing else includes or deploys is an environment.
void readEnvironments(Reading& reading, Builder& builder);

} // namespace slipway::kustomize
