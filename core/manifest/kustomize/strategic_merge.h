#pragma once

#include "manifest/resource.h"

namespace slipway::kustomize {

/// Whether kustomize's built-in schema knows the kind. In any other, a patch replaces lists whole.
bool mergesListsByKey(const Resource& resource);
/// The resource's object after a strategic-merge patch; null if the patch deletes it. It keeps its kind and name.
const yaml::Node* strategicMerge(Arena& arena, const Resource& resource, const yaml::Node* patch, bool byKey,
                                 std::string_view what);

} // namespace slipway::kustomize
