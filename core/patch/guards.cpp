#include "patch/guards.h"

#include "base/text.h"

#include <algorithm>

namespace slipway {
namespace {

bool encloses(const yaml::Node* outer, const yaml::Node* inner) {
    return outer->begin <= inner->begin && inner->end <= outer->end;
}

const yaml::Document::Part& partOf(const yaml::Node* node) {
    const auto& parts = node->document->parts();
    return *(std::partition_point(parts.begin(), parts.end(),
                                  [&](const auto& part) { return part.root->begin <= node->begin; }) -
             1);
}

bool isOnTheWay(const yaml::Document::Duplicate& duplicate, const yaml::Node* node) {
    const auto key = yaml::text(yaml::follow(duplicate.key));
    const yaml::Node* root = partOf(node).root;
    if (!encloses(root, duplicate.map))
        return false;
    if (encloses(duplicate.value, node) || yaml::follow(duplicate.value) == node)
        return true;
    const bool identifies = isOneOf(key, {"name", "namespace", "kind", "metadata"});
    return identifies && (encloses(duplicate.map, node) || duplicate.map == yaml::get(root, "metadata"));
}

Status checkSops(const yaml::Node* node) {
    const yaml::Node* sops = yaml::get(partOf(node).root, "sops");
    const bool sealed = yaml::get(sops, "mac") &&
                        (yaml::field(sops, "mac_only_encrypted") != "true" || yaml::text(node).starts_with("ENC["));
    if (!sealed && !(node->style == yaml::Node::Style::Raw && contains(node->scalar(), "\nsops_mac=")))
        return {};
    return fail("sops", "an edit would break this file's SOPS checksum", yaml::locate(sops ? sops : node),
                "Edit it with sops, or move the image to a file that is not encrypted.");
}

} // namespace

Diagnostic duplicateKeyProblem(const yaml::Document::Duplicate& duplicate) {
    return {"duplicate-key",
            "duplicate key " + printable(yaml::text(yaml::follow(duplicate.key))) + ": it is given twice" +
                (duplicate.map->hasMergeKey ? ", or before a << that gives it too" : "") +
                ", and tools disagree on which one counts",
            yaml::locate(duplicate.key),
            duplicate.map->hasMergeKey ? "Keep one, and put << first." : "Keep one of them."};
}

Status checkEditable(const yaml::Node* node) {
    for (; node; node = node->document->host()) {
        for (const auto& duplicate : node->document->duplicates()) {
            if (isOnTheWay(duplicate, node))
                return fail(duplicateKeyProblem(duplicate));
        }
        SLIPWAY_CHECK(checkSops(node));
    }
    return {};
}

} // namespace slipway
