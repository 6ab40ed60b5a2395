#pragma once

#include "image/reference.h"
#include "image/tag_policy.h"
#include "workspace/config.h"

#include <optional>

namespace slipway {

namespace yaml {
struct Node;
}
class Renderer;
class Arena;
struct Stage;

/// One link of the chain that ends in a container's image.
struct OriginStep {
    Location location;
    std::string what;  ///< `manifest`, `kustomize images`, `Helm value image.tag`, …
    std::string value; ///< The text at that place.
    /// The parts of the image that this place decides: `repository`, `tag`, `digest`. None if it is shadowed.
    std::vector<std::string> decides;
};

struct Container {
    enum class Role { Init, Sidecar, Main };

    std::string name;
    Role role = Role::Main;
    ImageRef image;
    Location source; ///< The place that decides the tag.
    TagPolicy policy;
    bool automated = false; ///< By the workload's annotation, a Flux marker or Argo CD Image Updater.
    /// Where the image stands in the deployed resource, as a JSON pointer. Empty if only a legacy annotation or a
    /// chart's values declare it.
    std::string pointer;
    /// Why this container cannot be released.
    std::optional<Diagnostic> blocker;
    /// The resolved values that hold the image: one, and one more for each legacy annotation.
    std::vector<const yaml::Node*> values;

    /// Sidecars are declared among the init containers, so they count.
    bool isInit() const { return role != Role::Main; }
    /// The strongest place first.
    std::vector<OriginStep> origin() const;
};

struct Workload {
    std::string id; ///< `namespace:kind/name`
    std::string apiVersion;
    std::string kind;      ///< As the manifest spells it.
    std::string nameSpace; ///< Empty if none is set.
    std::string name;
    std::string baseName; ///< The name before any prefix or suffix was added.
    Location location;
    std::vector<Container> containers; ///< Init containers first.
    std::map<std::string, std::string> labels;
    /// Flux's policies without their prefix: `automated`, `locked`, `locked_msg`, `tag.NAME`, …
    std::map<std::string, std::string> policies;
    const yaml::Node* resource = nullptr; ///< The resolved manifest.
    const Stage* stages = nullptr; ///< The last place where it could be overridden, which leads to the earlier ones.

    std::string policy(const std::string& key) const;
    /// Where a policy's annotation stands; where the workload does, if it has none.
    Location policyLocation(const std::string& key) const;
    bool automated() const;
    bool locked() const { return policy("locked") == "true"; }
    bool ignored() const { return policy("ignore") == "true"; }
    const Container* find(std::string_view container) const;
};

/// A root that gets deployed.
struct Environment {
    std::string name; ///< Unique in its inventory.
    std::string path;
    std::string format;              ///< `plain`, `kustomize`, `helm`, `flux`, `flux-v1` or `argo`.
    std::vector<Workload> workloads; ///< Sorted by id.
    /// What could not be modelled here, such as a remote base. The inventory's diagnostics hold these too.
    std::vector<Diagnostic> gaps;
    std::string frozen; ///< The reason, if `.slipway.yaml` freezes it.
    bool pullRequestOnly = false;
    std::vector<const yaml::Node*> resources; ///< Everything that gets deployed, workloads or not.
    const Renderer* renderer = nullptr;

    const Workload* find(std::string_view id) const;
};

/// Names a container across inventories. With no container, it names the workload.
struct ContainerKey {
    std::string environment;
    std::string workload;
    std::string container;

    /// `container of workload in environment`
    std::string text() const;
    auto operator<=>(const ContainerKey&) const = default;
};

/// Points into an inventory, and lasts as long as that does.
struct ContainerRef {
    const Environment* environment = nullptr;
    const Workload* workload = nullptr;
    const Container* container = nullptr;

    explicit operator bool() const { return container != nullptr; }
    ContainerKey key() const { return {environment->name, workload->id, container ? container->name : ""}; }
};

/// What each environment of one snapshot runs. Immutable, and safe to use from several threads.
struct Inventory {
    SnapshotPtr snapshot;
    Config config;
    std::vector<Environment> environments; ///< In promotion order.
    /// Environments outside of the folder that was opened. They are not listed, but a release must not change them.
    std::vector<Environment> beyondScope;
    /// What keeps a file or a workload from being read or released.
    std::vector<Diagnostic> diagnostics;
    /// What reads well but is likely a mistake. `lint` reports both kinds.
    std::vector<Diagnostic> findings;
    /// Commands of the repository that did not run for want of trust.
    std::vector<std::string> untrustedCommands;
    /// Stands for all of the repository's commands, as they are now, in the trust store.
    std::string commandsFingerprint;
    /// Owns the nodes that workloads point to.
    std::shared_ptr<const Arena> arena;

    const Environment* findEnvironment(std::string_view name) const;
    /// Fills in as much as exists.
    ContainerRef find(const ContainerKey& key) const;
    std::vector<ContainerRef> containers() const;
    /// The environments that `--env` means by a name, a path or the last parts of a path. Fails if there is none.
    Result<std::vector<const Environment*>> select(std::string_view selector) const;
};

using InventoryPtr = std::shared_ptr<const Inventory>;

} // namespace slipway
