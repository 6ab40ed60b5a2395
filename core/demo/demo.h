#pragma once

#include "base/result.h"

#include <memory>

class QTemporaryDir;

namespace slipway {

class DemoRegistry;

/// A scratch repository with history and a remote, and a registry on loopback that has its images.
class Demo {
public:
    /// Writes the repository below `folder`, which must be new or empty, and leaves it there. With no folder it takes
    /// a temporary one, which goes when the demo does.
    static Result<std::shared_ptr<Demo>> start(const std::string& folder = {});
    Demo();
    ~Demo();

    /// The clone. Its environments are `dev`, `staging` and `production`.
    const std::string& directory() const { return m_directory; }
    /// `*=URL`, as `--registry-mirror` takes it. The registry answers for as long as the demo exists.
    std::string mirrorRule() const;

private:
    std::unique_ptr<QTemporaryDir> m_scratch;
    std::unique_ptr<DemoRegistry> m_registry;
    std::string m_directory;
};

} // namespace slipway
