#include "manifest/sources.h"

#include "manifest/argo/argo_source.h"
#include "manifest/flux/flux_config.h"
#include "manifest/flux/kustomizations.h"
#include "manifest/kustomize/kustomize_source.h"
#include "manifest/kustomize/remote_bases.h"
#include "manifest/plain/plain_source.h"

namespace slipway {

// Each source takes files out of the later ones' sight.
void readSources(Reading& reading) {
    auto commands = flux::configuredCommands(reading);
    const auto fetches = kustomize::fetchCommands(reading);
    commands.insert(commands.end(), fetches.begin(), fetches.end());
    reading.declareCommands(commands);

    kustomize::Builder builder(reading);
    helm::Charts charts(reading);
    Deployers deployers(reading, builder);

    flux::readConfiguredTargets(reading, builder);
    deployers.readAll(
        {[&](const Resource& resource) { flux::readKustomization(reading, deployers, resource); },
         [&](const Resource& resource) { argo::readApplications(reading, deployers, charts, resource); }});
    kustomize::readEnvironments(reading, builder);
    charts.readEnvironments();
    plain::readEnvironments(reading);

    charts.renderAll();
    std::erase_if(reading.drafts, [](const Draft& draft) { return draft.superseded; });
}

} // namespace slipway
