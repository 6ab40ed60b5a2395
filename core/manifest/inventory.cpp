#include "manifest/inventory.h"

#include "base/paths.h"
#include "base/text.h"

#include <algorithm>

namespace slipway {

std::string Workload::policy(const std::string& key) const {
    const auto found = policies.find(key);
    return found == policies.end() ? std::string() : found->second;
}

bool Workload::automated() const {
    return std::any_of(containers.begin(), containers.end(), [](const Container& c) { return c.automated; });
}

const Container* Workload::find(std::string_view container) const {
    const auto found =
        std::find_if(containers.begin(), containers.end(), [&](const Container& c) { return c.name == container; });
    return found == containers.end() ? nullptr : &*found;
}

const Workload* Environment::find(std::string_view id) const {
    const auto found =
        std::partition_point(workloads.begin(), workloads.end(), [&](const Workload& w) { return w.id < id; });
    return found != workloads.end() && found->id == id ? &*found : nullptr;
}

std::string ContainerKey::text() const {
    return (container.empty() ? "" : container + " of ") + workload + (environment == "." ? "" : " in " + environment);
}

const Environment* Inventory::findEnvironment(std::string_view name) const {
    const auto found =
        std::find_if(environments.begin(), environments.end(), [&](const Environment& e) { return e.name == name; });
    return found == environments.end() ? nullptr : &*found;
}

ContainerRef Inventory::find(const ContainerKey& key) const {
    ContainerRef found{findEnvironment(key.environment)};
    found.workload = found.environment ? found.environment->find(key.workload) : nullptr;
    found.container = found.workload ? found.workload->find(key.container) : nullptr;
    return found;
}

std::vector<ContainerRef> Inventory::containers() const {
    std::vector<ContainerRef> all;
    for (const auto& environment : environments)
        for (const auto& workload : environment.workloads)
            for (const auto& container : workload.containers)
                all.push_back({&environment, &workload, &container});
    return all;
}

Result<std::vector<const Environment*>> Inventory::select(std::string_view selector) const {
    if (const Environment* named = findEnvironment(selector))
        return std::vector{named};
    const std::string wanted = paths::resolve("", selector).value_or(std::string(selector));
    std::vector<const Environment*> byPath;
    std::vector<const Environment*> byEnding;
    std::vector<std::string> names;
    for (const auto& environment : environments) {
        names.push_back(environment.name);
        if (environment.path == wanted)
            byPath.push_back(&environment);
        if (environment.path.ends_with('/' + wanted) || environment.name.ends_with('/' + wanted))
            byEnding.push_back(&environment);
    }
    if (byPath.empty() && byEnding.empty())
        return fail("unknown-environment", "there is no environment " + printable(selector), {},
                    names.empty() ? "" : "Choose from " + listed(names, 20) + '.');
    return byPath.empty() ? byEnding : byPath;
}

} // namespace slipway
