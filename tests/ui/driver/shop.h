#pragma once

#include "base/text.h"
#include "driver/driver.h"
#include "support/real_registry.h"
#include "support/scratch_repository.h"
#include "support/test.h"

#include <QAbstractItemModelTester>

/// The repository that most of the window's tests work on.
namespace slipway::test::shop {

inline const std::string stagingWeb = "staging/web.yaml";
inline const std::string productionWeb = "production/web.yaml";
inline const std::string stagingApi = "staging/api.yaml";
inline const std::string productionApi = "production/api.yaml";

/// `web` with the init container `migrate` on the same image, in a manner that an edit could easily damage.
std::string webYaml(const std::string& initTag, const std::string& tag, const std::string& metadata = {});
/// Staging runs web 1.0.1 and api 2.1.0; production runs web 1.0.0 and api 2.0.0.
ScratchRepository::Files files();
ContainerKey key(const std::string& environment, const std::string& workload, const std::string& container = {});
/// Starts the real registry with web 1.0.0, 1.0.1 and 1.1.0, and api 2.0.0 and 2.1.0.
Status stock(RealRegistry& registry);

/// The window on a clone, with every one of its models under QAbstractItemModelTester.
class Window : public Driver {
public:
    Window(const ScratchRepository& repository, const std::string& registryUrl);
    /// Also tests the models of a dialog that has been opened since.
    void testModels() const;
};

} // namespace slipway::test::shop
