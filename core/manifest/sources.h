#pragma once

#include "manifest/reading.h"

namespace slipway {

/// Lets every format look for its environments. A new format adds one line here.
void readSources(Reading& reading);

} // namespace slipway
