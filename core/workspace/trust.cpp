#include "workspace/trust.h"

#include "base/storage.h"
#include "base/text.h"

namespace slipway {
namespace {

std::string trustFile(const std::string& clone) {
    return storage::configFolder() + "/trust/" + fingerprint(clone);
}

std::string trustRecord(const std::string& clone, const std::string& commandsFingerprint) {
    return "slipway-trust 1\n" + commandsFingerprint + '\n' + clone + '\n';
}

} // namespace

bool isTrusted(const std::string& clone, const std::string& commandsFingerprint) {
    return !clone.empty() &&
           storage::readFile(trustFile(clone)).value_or("") == trustRecord(clone, commandsFingerprint);
}

Status grantTrust(const std::string& clone, const std::string& commandsFingerprint) {
    if (clone.empty() || isTrusted(clone, commandsFingerprint))
        return {};
    return storage::replaceFile(trustFile(clone), trustRecord(clone, commandsFingerprint));
}

} // namespace slipway
