#pragma once

#include <string>
#include <string_view>

namespace slipway::test {

/// A Deployment down to its pod's `spec:`, followed by `podSpec`, whose lines are indented by six.
inline std::string deployment(const std::string& name, const std::string& podSpec) {
    return "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: " + name + "\nspec:\n  template:\n    spec:\n" +
           podSpec;
}

} // namespace slipway::test
