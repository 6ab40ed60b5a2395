#pragma once

#include "base/result.h"
#include "yaml/document.h"

namespace slipway {

Diagnostic duplicateKeyProblem(const yaml::Document::Duplicate& duplicate);
/// Fails where an edit to this node of a file would be ambiguous or would break the file: a duplicate key on the
/// way to it, or a SOPS checksum over it.
Status checkEditable(const yaml::Node* node);

} // namespace slipway
