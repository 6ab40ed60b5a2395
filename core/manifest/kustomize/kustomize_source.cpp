#include "manifest/kustomize/kustomize_source.h"

#include "base/paths.h"
#include "base/text.h"

#include <algorithm>

namespace slipway::kustomize {
namespace {

// Projects keep patches that no kustomization lists, for their users to switch on. A whole workload has a selector.
void claimUnusedPatches(Reading& reading, const Builder& builder) {
    for (const FileEntry* file : reading.manifestFiles()) {
        auto folder = paths::parent(file->path);
        folder = builder.folders().contains(folder) ? folder : paths::parent(folder);
        if (reading.isClaimed(*file) || !builder.folders().contains(folder) ||
            !contains(lowercase(std::string_view(file->path).substr(folder.size())), "patch"))
            continue;
        const auto resources = reading.resourcesOf(*file);
        if (std::all_of(resources.begin(), resources.end(), [](const Resource& resource) {
                return resource.group() == "apps" && !yaml::get(resource.node, {"spec", "selector"});
            }))
            reading.claim(file->path);
    }
}

} // namespace

void readEnvironments(Reading& reading, Builder& builder) {
    claimUnusedPatches(reading, builder);
    const auto inScope = [&](const std::string& folder) { return paths::isWithin(folder, reading.options().scope); };
    for (const auto& folder : builder.folders()) {
        const auto& includers = builder.includers(folder);
        // Opened at a base, that base is shown, since its overlays are out of sight.
        if (!includers.empty() && (!inScope(folder) || std::any_of(includers.begin(), includers.end(), inScope)))
            continue;
        Draft draft{.names = {paths::shown(folder)}, .path = folder, .format = "kustomize"};
        fill(reading.arena(), draft, builder.build(folder));
        reading.drafts.push_back(std::move(draft));
    }
    builder.checkEntries();
}

} // namespace slipway::kustomize
