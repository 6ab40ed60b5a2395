#pragma once

#include "base/result.h"
#include "patch/file_change.h"
#include "yaml/node.h"

namespace slipway {

/// Whether every YAML reader takes this text, written without quotes, for this very string.
bool isSafePlain(std::string_view value, bool inFlow);

/// The fewest changes to a document's text that make these changes to a scalar's value. The scalar keeps its
/// style wherever the style can hold the new value, and gets double quotes elsewhere.
Result<std::vector<Splice>> editScalar(const yaml::Node* scalar, const std::vector<Splice>& valueSplices);

} // namespace slipway
