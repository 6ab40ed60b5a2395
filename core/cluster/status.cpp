#include "cluster/status.h"

#include "cluster/comparison.h"
#include "cluster/drift.h"
#include "cluster/json.h"
#include "cluster/kubectl.h"

#include <algorithm>

namespace slipway::cluster {
namespace {

State stateFor(const Diagnostic& problem) {
    static const std::map<std::string, State> states{{"forbidden", State::Forbidden},
                                                     {"login-expired", State::LoginExpired},
                                                     {"absent", State::Absent},
                                                     {"unknown-kind", State::Absent},
                                                     {"invalid-kind", State::Unknown}};
    const auto found = states.find(problem.code);
    return found == states.end() ? State::Unreachable : found->second;
}

WorkloadStatus unreadWorkload(const Workload& workload, const Diagnostic& problem) {
    WorkloadStatus status{.id = workload.id, .state = stateFor(problem), .detail = problem.message};
    for (const auto& container : workload.containers)
        status.containers.push_back(
            {container.name, container.isInit(), status.state, status.detail, container.image.text()});
    return status;
}

/// Lists each type once, and stops asking after a failure that would only repeat itself.
class LiveObjects {
public:
    LiveObjects(const Binding& binding, const StatusOptions& options)
        : m_kubectl(binding.context, options),
          m_namespace(binding.nameSpace.empty() ? m_kubectl.contextNamespace() : binding.nameSpace) {
        if (!m_namespace)
            m_fatal = m_namespace.error();
    }

    std::vector<Result<QJsonObject>> find(const std::vector<const Workload*>& workloads) {
        std::map<std::string, std::set<std::string>> namespacesByType;
        for (const Workload* workload : workloads) {
            if (const auto type = resourceType(*workload))
                namespacesByType[*type].insert(namespaceOf(*workload));
        }
        std::map<std::pair<std::string, std::string>, Result<ByName>> lists;
        for (const auto& [type, namespaces] : namespacesByType) {
            for (const auto& [name, items] : list(type, namespaces))
                lists[{type, name}] = items.map(byName);
        }
        std::vector<Result<QJsonObject>> objects;
        objects.reserve(workloads.size());
        for (const Workload* workload : workloads) {
            objects.push_back(resourceType(*workload).and_then([&](const std::string& type) -> Result<QJsonObject> {
                const auto& items = lists.at({type, namespaceOf(*workload)});
                SLIPWAY_CHECK(items);
                if (!items->contains(workload->name))
                    return fail("absent", "not in the namespace " + printable(namespaceOf(*workload)));
                return items->at(workload->name);
            }));
        }
        return objects;
    }

    std::map<std::string, Result<Pods>> podsOf(const std::vector<Result<QJsonObject>>& objects) {
        std::set<std::string> namespaces;
        for (const auto& object : objects) {
            if (object)
                namespaces.insert(podNamespace(*object));
        }
        std::map<std::string, Result<Pods>> pods;
        for (const auto& [name, items] : list("pods", namespaces))
            pods.emplace(name, items.map([](const QJsonArray& all) { return Pods(all); }));
        return pods;
    }

private:
    using ByName = std::map<std::string, QJsonObject>;

    static ByName byName(const QJsonArray& items) {
        ByName index;
        for (const QJsonValue item : items)
            index[textAt(item, "/metadata/name")] = item.toObject();
        return index;
    }

    std::string namespaceOf(const Workload& workload) const {
        return workload.nameSpace.empty() ? m_namespace.value_or("") : workload.nameSpace;
    }

    std::map<std::string, Result<QJsonArray>> list(const std::string& type, const std::set<std::string>& namespaces) {
        std::map<std::string, Result<QJsonArray>> lists;
        if (m_fatal) {
            for (const auto& name : namespaces)
                lists.emplace(name, fail(*m_fatal));
            return lists;
        }
        lists = m_kubectl.list(type, namespaces);
        for (const auto& [name, items] : lists) {
            if (!items && stateFor(items.error()) >= State::LoginExpired)
                m_fatal = items.error();
        }
        return lists;
    }

    Kubectl m_kubectl;
    Result<std::string> m_namespace;
    std::optional<Diagnostic> m_fatal;
};

void takeWorstContainer(WorkloadStatus& workload) {
    const auto worst = std::max_element(workload.containers.begin(), workload.containers.end(),
                                        [](const auto& left, const auto& right) { return left.state < right.state; });
    if (worst == workload.containers.end())
        return;
    // While the spec is behind git, the controller's news is of the previous release.
    const auto behind = std::find_if(workload.containers.begin(), workload.containers.end(),
                                     [](const auto& container) { return container.state == State::NotSynced; });
    const auto& deciding = worst->state == State::Stuck && behind != workload.containers.end() ? *behind : *worst;
    workload.state = deciding.state;
    workload.detail = deciding.detail;
}

std::vector<const Workload*> chosenWorkloads(const Environment& environment, const std::vector<std::string>& ids) {
    const std::set<std::string> wanted(ids.begin(), ids.end());
    std::vector<const Workload*> chosen;
    for (const auto& workload : environment.workloads) {
        if (wanted.empty() || wanted.contains(workload.id))
            chosen.push_back(&workload);
    }
    return chosen;
}

} // namespace

std::string stateName(State state) {
    constexpr const char* names[] = {"in step", "rolling out", "not yet synced", "changed by hand", "absent",
                                     "stuck",   "unknown",     "forbidden",      "login expired",   "unreachable"};
    return names[static_cast<int>(state)];
}

const ContainerStatus* WorkloadStatus::find(std::string_view container) const {
    const auto found =
        std::find_if(containers.begin(), containers.end(), [&](const auto& c) { return c.name == container; });
    return found == containers.end() ? nullptr : &*found;
}

const WorkloadStatus* EnvironmentStatus::find(std::string_view id) const {
    const auto found =
        std::partition_point(workloads.begin(), workloads.end(), [&](const auto& w) { return w.id < id; });
    return found != workloads.end() && found->id == id ? &*found : nullptr;
}

State EnvironmentStatus::state() const {
    State worst = State::InStep;
    for (const auto& workload : workloads)
        worst = std::max(worst, workload.state);
    return worst;
}

EnvironmentStatus readStatus(const Project& project, const Environment& environment, const Binding& binding,
                             const StatusOptions& options) {
    const auto workloads = chosenWorkloads(environment, options.workloads);
    LiveObjects cluster(binding, options);
    const auto objects = cluster.find(workloads);
    const auto pods = cluster.podsOf(objects);

    EnvironmentStatus status{.environment = environment.name, .context = binding.context};
    status.workloads.resize(workloads.size());
    std::set<Diagnostic> problems;
    std::vector<Drift> drifts;
    for (std::size_t index = 0; index < workloads.size(); ++index) {
        const Workload& workload = *workloads[index];
        const auto compared = objects[index].and_then([&](const QJsonObject& live) {
            return pods.at(podNamespace(live)).map([&](const Pods& own) {
                return compareWorkload(workload, live, own);
            });
        });
        status.workloads[index] = compared ? *compared : unreadWorkload(workload, compared.error());
        if (!compared && stateFor(compared.error()) != State::Absent)
            problems.insert(compared.error());
        for (std::size_t position = 0; compared && position < workload.containers.size(); ++position) {
            ContainerStatus& container = status.workloads[index].containers[position];
            if (container.state == State::NotSynced && container.detail.empty())
                drifts.push_back({&workload, &workload.containers[position], *objects[index], &container});
        }
    }
    explainDrift(project, environment, drifts, options.cancel);
    std::for_each(status.workloads.begin(), status.workloads.end(), takeWorstContainer);
    status.problems.assign(problems.begin(), problems.end());
    return status;
}

} // namespace slipway::cluster
