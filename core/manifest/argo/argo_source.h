#pragma once

#include "manifest/deployers.h"
#include "manifest/helm/helm_source.h"

namespace slipway::argo {

/// An Argo CD Application is an environment, and so is each that an ApplicationSet generates.
void readApplications(Reading& reading, Deployers& deployers, helm::Charts& charts, const Resource& resource);

} // namespace slipway::argo
