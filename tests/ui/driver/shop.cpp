#include "driver/shop.h"

namespace slipway::test::shop {

std::string webYaml(const std::string& initTag, const std::string& tag, const std::string& metadata) {
    return "# The storefront\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n" + metadata +
           "spec:\n  template:\n    spec:\n      initContainers:\n      - {name: migrate, image: 'r.test/web:" +
           initTag + "'}\n\n      containers:\n      - name: web\n        image: r.test/web:" + tag +
           "   # keep in step\n";
}

ScratchRepository::Files files() {
    return {{stagingWeb, webYaml("1.0.1", "1.0.1")},
            {productionWeb, webYaml("1.0.0", "1.0.0")},
            {stagingApi, deploymentYaml("api", "r.test/api:2.1.0")},
            {productionApi, deploymentYaml("api", "r.test/api:2.0.0")}};
}

ContainerKey key(const std::string& environment, const std::string& workload, const std::string& container) {
    return {environment, "default:deployment/" + workload, container.empty() ? workload : container};
}

Status stock(RealRegistry& registry) {
    SLIPWAY_CHECK(registry.start());
    int day = 0;
    for (const auto& [repository, tag] : std::vector<std::pair<std::string, std::string>>{
             {"web", "1.0.0"}, {"web", "1.0.1"}, {"web", "1.1.0"}, {"api", "2.0.0"}, {"api", "2.1.0"}}) {
        const std::string number = std::to_string(++day);
        SLIPWAY_CHECK(registry.push(repository, tag,
                                    {"2024-01-0" + number + "T12:00:00Z",
                                     {{"org.opencontainers.image.source", "https://github.com/example/shop"},
                                      {"org.opencontainers.image.revision", "abcdef" + number}},
                                     {"linux/amd64"}}));
    }
    return {};
}

Window::Window(const ScratchRepository& repository, const std::string& registryUrl)
    : Driver(repository.path(), registryUrl) {
    testModels();
}

void Window::testModels() const {
    for (auto* view : window().findChildren<QTableView*>()) {
        if (!view->model()->findChild<QAbstractItemModelTester*>())
            new QAbstractItemModelTester(view->model(), view->model());
    }
}

} // namespace slipway::test::shop
