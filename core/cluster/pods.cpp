#include "cluster/pods.h"

#include "cluster/json.h"

#include <algorithm>

namespace slipway::cluster {
namespace {

bool meetsExpression(const QJsonObject& labels, const QJsonValue& expression) {
    const QJsonValue label = labels[expression["key"].toString()];
    const QString operation = expression["operator"].toString();
    if (operation.endsWith("In"))
        return expression["values"].toArray().contains(label) == (operation == "In");
    return label.isString() == (operation == "Exists");
}

bool selects(const QJsonObject& selector, const QJsonObject& pod) {
    const QJsonObject labels = valueAt(pod, "/metadata/labels").toObject();
    // A ReplicationController's selector is the bare map.
    const bool bare = !selector.contains("matchLabels") && !selector.contains("matchExpressions");
    const QJsonObject wanted = bare ? selector : selector["matchLabels"].toObject();
    for (auto label = wanted.begin(); label != wanted.end(); ++label) {
        if (labels[label.key()] != label.value())
            return false;
    }
    const QJsonArray expressions = selector["matchExpressions"].toArray();
    return std::all_of(expressions.begin(), expressions.end(),
                       [&](const QJsonValue& expression) { return meetsExpression(labels, expression); });
}

// A pod's owner is often a go-between whose name is the workload's with a suffix: a ReplicaSet, or a CronJob's Job.
bool mayOwn(const QJsonObject& workload, const QJsonObject& pod) {
    const std::string kind = textAt(workload, "/kind");
    const std::string ownerKind = textAt(pod, "/metadata/ownerReferences/0/kind");
    if (textAt(pod, "/metadata/ownerReferences/0/name") == textAt(workload, "/metadata/name"))
        return ownerKind == kind;
    if (isOneOf(kind, {"StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job"}))
        return false;
    if (isOneOf(kind, {"CronJob", "ScaledJob"}))
        return ownerKind == "Job";
    return valueAt(workload, "/spec/selector").isObject() &&
           isOneOf(ownerKind, {"ReplicaSet", "ReplicationController"});
}

std::string startFailure(const QJsonObject& status) {
    const std::string reason = textAt(status, "/state/waiting/reason");
    return isOneOf(reason,
                   {"ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull", "InvalidImageName", "CrashLoopBackOff",
                    "CreateContainerConfigError", "CreateContainerError", "RunContainerError"})
               ? reason
               : "";
}

void addContainers(const QJsonObject& pod, std::vector<PodContainer>& containers) {
    for (const bool init : {true, false}) {
        const QJsonArray statuses = listAt(pod, init ? "/status/initContainerStatuses" : "/status/containerStatuses");
        for (const QJsonValue spec : listAt(pod, init ? "/spec/initContainers" : "/spec/containers")) {
            const std::string name = textAt(spec, "/name");
            const QJsonObject status = itemWith(statuses, "name", name);
            const std::string id = textAt(status, "/imageID");
            const auto digest = id.rfind("sha256:");
            containers.push_back({textAt(pod, "/metadata/name"), name, init, ImageRef::split(textAt(spec, "/image")),
                                  textAt(status, "/image"), digest == std::string::npos ? "" : id.substr(digest),
                                  startFailure(status), textAt(pod, "/status/phase") == "Pending"});
        }
    }
}

} // namespace

std::string helmReleaseName(const QJsonObject& workload) {
    if (!textAt(workload, "/kind").ends_with("HelmRelease"))
        return {};
    for (const char* place : {"/spec/releaseName", "/status/releaseName"}) {
        if (std::string name = textAt(workload, place); !name.empty())
            return name;
    }
    const std::string target = textAt(workload, "/spec/targetNamespace");
    return (target.empty() ? "" : target + '-') + textAt(workload, "/metadata/name");
}

std::string podNamespace(const QJsonObject& workload) {
    const std::string target = helmReleaseName(workload).empty() ? "" : textAt(workload, "/spec/targetNamespace");
    return target.empty() ? textAt(workload, "/metadata/namespace") : target;
}

Pods::Pods(const QJsonArray& pods) {
    for (const QJsonValue item : pods) {
        const QJsonObject pod = item.toObject();
        if (isOneOf(textAt(pod, "/status/phase"), {"Succeeded", "Failed"}) ||
            !textAt(pod, "/metadata/deletionTimestamp").empty())
            continue;
        const std::string instance = textAt(pod, "/metadata/labels/app.kubernetes.io~1instance");
        m_byRelease.emplace(instance.empty() ? textAt(pod, "/metadata/labels/release") : instance, pod);
        const std::string owner = textAt(pod, "/metadata/ownerReferences/0/name");
        if (owner.empty()) {
            m_ownerless.push_back(pod);
            continue;
        }
        m_byOwner.emplace(owner, pod);
        if (const auto dash = owner.rfind('-'); dash != std::string::npos)
            m_byOwner.emplace(owner.substr(0, dash), pod);
    }
}

std::vector<PodContainer> Pods::containersOf(const QJsonObject& workload) const {
    std::vector<PodContainer> containers;
    if (workload["kind"] == "Pod") {
        addContainers(workload, containers);
        return containers;
    }
    if (const std::string release = helmReleaseName(workload); !release.empty()) {
        for (auto [entry, end] = m_byRelease.equal_range(release); entry != end; ++entry)
            addContainers(entry->second, containers);
        return containers;
    }
    const QJsonObject selector = valueAt(workload, "/spec/selector").toObject();
    for (auto [entry, end] = m_byOwner.equal_range(textAt(workload, "/metadata/name")); entry != end; ++entry) {
        if (mayOwn(workload, entry->second) && selects(selector, entry->second))
            addContainers(entry->second, containers);
    }
    for (const auto& pod : m_ownerless) {
        if (!selector.isEmpty() && selects(selector, pod))
            addContainers(pod, containers);
    }
    return containers;
}

} // namespace slipway::cluster
