#include "manifest/kustomize/kustomize_source.h"

#include "base/paths.h"

#include <algorithm>

namespace slipway::kustomize {

void readEnvironments(Reading& reading, Builder& builder) {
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
