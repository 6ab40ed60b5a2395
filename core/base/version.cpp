#include "base/version.h"

namespace slipway {

const char* productVersion() {
    return SLIPWAY_VERSION;
}

} // namespace slipway
