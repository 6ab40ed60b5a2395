#pragma once

#include "manifest/reading.h"

namespace slipway {

/// Names and orders the drafts' environments, and parts those in the opened folder from the others.
void arrangeEnvironments(Reading& reading, std::vector<Environment> environments, Inventory& inventory);

} // namespace slipway
