#include "manifest/routes.h"

#include "base/text.h"
#include "manifest/image_text.h"

#include <algorithm>

namespace slipway {
namespace {

class ManifestOverrider : public PatchOverrider {
public:
    Location location() const override { return {}; }

protected:
    const void* identity(const Stage& stage) const override { return stage.after; }
    Location locationFor(const Stage& stage) const override { return yaml::locate(stage.after); }
    Status merge(ChangeSet& changes, const Stage& stage, const Fragment& patch) const override {
        return changes.merge(stage.after, patch);
    }
    bool isManifest() const override { return true; }
};

std::vector<const Stage*> stagesOutwards(const Workload& workload) {
    std::vector<const Stage*> stages;
    for (const Stage* stage = workload.stages; stage; stage = stage->previous)
        stages.push_back(stage);
    std::reverse(stages.begin(), stages.end());
    return stages;
}

bool hasOwner(const Piece& piece) {
    return piece.setting && piece.setting->owner;
}

std::optional<Route> settingRoute(const yaml::Node* image) {
    auto pieces = versionPieces(image);
    if (pieces.empty())
        pieces = {piecesOf(image).back()};
    const auto piece = std::find_if(pieces.begin(), pieces.end(), hasOwner);
    if (piece == pieces.end())
        return std::nullopt;
    return Route{{piece->setting->owner, join(piece->setting->path, ".")},
                 piece->setting->owner->location(),
                 [image](ChangeSet& changes, const std::optional<std::string>& wanted) -> Status {
                     const auto edits = editsFor(image, ImageRef::split(*wanted));
                     if (!edits || !std::all_of(edits->begin(), edits->end(),
                                                [](const PieceEdit& edit) { return hasOwner(edit.piece); }))
                         return fail("uneditable", "no value can make this image " + *wanted, locateValue(image));
                     for (const auto& edit : *edits)
                         SLIPWAY_CHECK(edit.piece.setting->owner->set(changes, *edit.piece.setting, edit.value));
                     return {};
                 }};
}

} // namespace

std::vector<Route> imageRoutes(const Inventory& inventory, const Workload& workload, const Container& container) {
    std::vector<Route> routes;
    if (auto route = container.values.size() == 1 && container.values.front()->size > 0
                         ? settingRoute(container.values.front())
                         : std::nullopt)
        routes.push_back(std::move(*route));
    for (const Stage* stage : stagesOutwards(workload)) {
        if (auto route = stage->overrider->imageRoute({inventory, workload, *stage}, container))
            routes.push_back(std::move(*route));
    }
    return routes;
}

std::vector<Route> annotationRoutes(const Inventory& inventory, const Workload& workload, const std::string& key) {
    std::vector<Route> routes;
    const yaml::Node* current = yaml::get(workload.resource, {"metadata", "annotations", key});
    if (const yaml::Node* stored = storedOriginal(current)) {
        routes.push_back(
            {{stored},
             yaml::locate(stored),
             [stored, current](ChangeSet& changes, const std::optional<std::string>& wanted) {
                 if (wanted)
                     return changes.set(stored, *wanted);
                 // Removing it would bring back the value that it shadows.
                 if (!shadowedBy(current).empty())
                     return changes.set(stored, isOneOf(stored->scalar(), {"true", "false"}) ? "false" : "");
                 return changes.remove(stored, true);
             }});
    }
    for (const Stage* stage : stagesOutwards(workload)) {
        if (auto route = stage->overrider->annotationRoute({inventory, workload, *stage}, key))
            routes.push_back(std::move(*route));
    }
    return routes;
}

std::vector<Resource> storedResourcesIn(const yaml::Document& document, Arena& arena) {
    static const ManifestOverrider manifest;
    auto resources = resourcesIn(document);
    for (auto& resource : resources)
        resource.pass(arena, &manifest, resource.node);
    return resources;
}

} // namespace slipway
