#pragma once

#include "base/result.h"

/// Which repositories' commands the user trusts. It is kept outside of them, and lapses when the commands change.
namespace slipway {

bool isTrusted(const std::string& clone, const std::string& commandsFingerprint);
Status grantTrust(const std::string& clone, const std::string& commandsFingerprint);

} // namespace slipway
