#pragma once

#include "manifest/reading.h"

namespace slipway::flux {

/// Flux v2's ImagePolicy resources, and the `$imagepolicy` comments that tie images to them.
class ImagePolicies {
public:
    explicit ImagePolicies(const std::vector<Draft>& drafts);
    /// Gives a marked container its policy, and makes it automated.
    void apply(Container& container, std::vector<Diagnostic>& findings) const;

private:
    std::map<std::string, TagPolicy> m_policies; ///< By `namespace:name`; the namespace may be empty.
};

} // namespace slipway::flux
