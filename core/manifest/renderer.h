#pragma once

#include "base/cancel.h"
#include "workspace/snapshot.h"
#include "yaml/document.h"

namespace slipway {

/// Has the real program render an environment that Slipway resolved by itself.
class Renderer {
public:
    virtual ~Renderer() = default;

    virtual std::string tool() const = 0;
    /// Fails with `not-rendered` if the program is missing or may not run, which is no fault of the release.
    virtual Result<yaml::DocumentPtr> render(const Snapshot& snapshot, const Cancel& cancel) const = 0;
    /// The namespace of the resources that the program leaves without one.
    virtual std::string defaultNamespace() const { return {}; }
    /// What later steps, which the program knows nothing of, make of a text that it rendered.
    virtual std::string finish(std::string_view rendered) const { return std::string(rendered); }
};

} // namespace slipway
