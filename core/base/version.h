#pragma once

namespace slipway {

const char* productVersion();

} // namespace slipway
