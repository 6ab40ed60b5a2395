#pragma once

#include "manifest/kustomize/builder.h"
#include "manifest/renderer.h"

namespace slipway::kustomize {

/// Runs `kustomize build`, or `kubectl kustomize`, on a scratch copy of the files that a build read.
class RealRenderer : public Renderer {
public:
    explicit RealRenderer(Build build) : m_build(std::move(build)) {}

    std::string tool() const override { return "kustomize"; }
    Result<yaml::DocumentPtr> render(const Snapshot& snapshot, const Cancel& cancel) const override;

private:
    Build m_build;
};

/// The same, for an environment whose deployer changes what kustomize built.
class DeployedRenderer : public RealRenderer {
public:
    DeployedRenderer(Build build, std::string nameSpace, std::function<std::string(std::string_view)> finish = {})
        : RealRenderer(std::move(build)), m_nameSpace(std::move(nameSpace)), m_finish(std::move(finish)) {}

    std::string defaultNamespace() const override { return m_nameSpace; }
    std::string finish(std::string_view rendered) const override {
        return m_finish ? m_finish(rendered) : std::string(rendered);
    }

private:
    std::string m_nameSpace;
    std::function<std::string(std::string_view)> m_finish;
};

} // namespace slipway::kustomize
