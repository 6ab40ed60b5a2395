#pragma once

#include "cluster/binding.h"

namespace slipway::cluster {

/// Of several states, the one that is listed last stands for them all.
enum class State {
    InStep,
    RollingOut,
    NotSynced, ///< The live spec does not have git's image yet.
    ChangedByHand,
    Absent,
    Stuck,
    Unknown, ///< The cluster answered, but not with what the comparison needs.
    Forbidden,
    LoginExpired,
    Unreachable,
};

/// `in step`, `rolling out`, `not yet synced`, …
std::string stateName(State state);

/// The pods in which one container runs one image.
struct RunningImage {
    std::string image;
    std::string digest; ///< As the runtime reports it; empty until the image is pulled.
    int pods = 0;
};

struct ContainerStatus {
    std::string name;
    bool init = false;
    State state = State::Unknown;
    std::string detail; ///< `2 of 5`, or the reason.
    std::string git;
    std::string live; ///< Empty if the live spec lacks the container.
    std::vector<RunningImage> running;
    /// Worth knowing in any state, such as a legacy annotation that disagrees with the spec.
    std::vector<std::string> notes;
};

/// Counts of pods, as the controller reports them.
struct Rollout {
    int desired = 0;
    int updated = 0;
    int ready = 0;
    int available = 0;
    int outdated = 0;
};

struct WorkloadStatus {
    std::string id;
    State state = State::Unknown;
    std::string detail;
    Rollout rollout;
    std::vector<ContainerStatus> containers;

    const ContainerStatus* find(std::string_view container) const;
};

/// Holds no pointer into an inventory. Its texts come from the cluster, so show them as plain text.
struct EnvironmentStatus {
    std::string environment;
    std::string context;
    std::vector<WorkloadStatus> workloads; ///< Sorted by id.
    /// Why the cluster, or a part of it, could not be read, with the way out.
    std::vector<Diagnostic> problems;

    const WorkloadStatus* find(std::string_view id) const;
    State state() const;
};

struct StatusOptions {
    std::vector<std::string> workloads;                           ///< Ids; none for all.
    std::chrono::milliseconds timeout = std::chrono::seconds(30); ///< For each call of kubectl.
    /// Lets a login plugin ask on the terminal.
    bool interactive = false;
    Cancel cancel;
};

/// Compares git, the live specs and the running pods. It lists each kind once through kubectl and never writes.
/// Slow. A cluster that cannot be read gives every workload the state that says why.
EnvironmentStatus readStatus(const Project& project, const Environment& environment, const Binding& binding,
                             const StatusOptions& options = {});

} // namespace slipway::cluster
