#pragma once

#include "manifest/deployers.h"

namespace slipway::argo {

/// The Applications that an ApplicationSet's list, git and matrix generators make of its template.
std::vector<const yaml::Node*> expandApplicationSet(Reading& reading, const Deployers& deployers, const Resource& set);

} // namespace slipway::argo
