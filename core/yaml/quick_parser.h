#pragma once

#include "yaml/document.h"

namespace slipway::yaml {

/// Gives the document the very nodes that libyaml would, several times as fast, if its text keeps to the YAML of nearly
/// all manifests: block collections, flow collections on one line, and scalars, with no anchors, tags, tabs or CRs.
/// False for any other text, valid or not, which is then libyaml's to judge. A fuzz target holds the two together.
bool parseQuickly(Document& document);

} // namespace slipway::yaml
