#include "cluster/rollout.h"

#include "cluster/json.h"

#include <algorithm>

namespace slipway::cluster {
namespace {

RolloutVerdict rolling(std::string detail) {
    return {.state = State::RollingOut, .detail = std::move(detail)};
}

RolloutVerdict stuck(std::string detail) {
    return {.state = State::Stuck, .detail = std::move(detail)};
}

std::string share(int part, int whole) {
    return std::to_string(part) + " of " + std::to_string(whole);
}

QJsonObject conditionOf(const QJsonObject& live, std::string_view type) {
    return itemWith(listAt(live, "/status/conditions"), "type", type);
}

std::string conditionText(const QJsonObject& condition) {
    const std::string reason = textAt(condition, "/reason");
    const std::string message = textAt(condition, "/message");
    return printable((reason.empty() ? textAt(condition, "/type") : reason) + (message.empty() ? "" : ": " + message));
}

Rollout podCounts(const QJsonObject& live) {
    if (live["kind"] == "DaemonSet") {
        const int updated = numberAt(live, "/status/updatedNumberScheduled");
        return {numberAt(live, "/status/desiredNumberScheduled"), updated, numberAt(live, "/status/numberReady"),
                numberAt(live, "/status/numberAvailable"),
                std::max(0, numberAt(live, "/status/currentNumberScheduled") - updated)};
    }
    const int present = numberAt(live, "/status/replicas");
    const bool hasRevisions = !isOneOf(textAt(live, "/kind"), {"ReplicaSet", "ReplicationController"});
    const int updated = hasRevisions ? numberAt(live, "/status/updatedReplicas") : present;
    return {numberAt(live, "/spec/replicas", present), updated, numberAt(live, "/status/readyReplicas"),
            numberAt(live, "/status/availableReplicas"), std::max(0, present - updated)};
}

RolloutVerdict judgeCounts(const Rollout& pods) {
    if (pods.updated < pods.desired)
        return rolling(share(pods.updated, pods.desired));
    if (pods.outdated > 0)
        return rolling(counted(pods.outdated, "old pod") + " left");
    if (pods.available < pods.updated)
        return rolling(share(pods.available, pods.updated) + " available");
    return {.replacedAllPods = true};
}

RolloutVerdict judgeDeployment(const QJsonObject& live, const Rollout& pods) {
    if (const auto progress = conditionOf(live, "Progressing"); progress["reason"] == "ProgressDeadlineExceeded")
        return stuck(conditionText(progress));
    const RolloutVerdict verdict = judgeCounts(pods);
    if (verdict.state == State::InStep)
        return verdict;
    if (const auto failure = conditionOf(live, "ReplicaFailure"); failure["status"] == "True")
        return stuck(conditionText(failure));
    return valueAt(live, "/spec/paused").toBool() ? stuck("paused at " + verdict.detail) : verdict;
}

RolloutVerdict judgeOnDelete(const Rollout& pods) {
    if (pods.outdated > 0)
        return stuck(share(pods.updated, pods.desired) + "; under OnDelete a pod is replaced only when you delete it");
    return pods.ready < pods.desired ? rolling(share(pods.ready, pods.desired) + " ready") : RolloutVerdict();
}

RolloutVerdict judgeDaemonSet(const Rollout& pods) {
    if (pods.updated < pods.desired)
        return rolling(share(pods.updated, pods.desired));
    if (pods.available < pods.desired)
        return rolling(share(pods.available, pods.desired) + " available");
    return {.replacedAllPods = true};
}

RolloutVerdict judgeStatefulSet(const QJsonObject& live, const Rollout& pods) {
    const int partition = numberAt(live, "/spec/updateStrategy/rollingUpdate/partition");
    const bool byCount = valueAt(live, "/spec/updateStrategy/rollingUpdate").isObject();
    const bool updating = byCount ? pods.updated < pods.desired - partition
                                  : textAt(live, "/status/updateRevision") != textAt(live, "/status/currentRevision");
    if (updating)
        return rolling(share(pods.updated, pods.desired - partition));
    if (pods.ready < pods.desired)
        return rolling(share(pods.ready, pods.desired) + " ready");
    if (partition > 0 && pods.outdated > 0)
        return {.detail = "the partition holds back " + counted(pods.outdated, "pod"), .keepsOldPods = true};
    return {.replacedAllPods = true};
}

// Custom kinds share no rules, only habits: Ready, Stalled, Failed, and a Deployment's counts.
RolloutVerdict judgeConditions(const QJsonObject& live, const Rollout& pods) {
    for (const char* type : {"Stalled", "Failed"}) {
        if (const auto condition = conditionOf(live, type); condition["status"] == "True")
            return stuck(conditionText(condition));
    }
    if (textAt(live, "/status/phase") == "Degraded")
        return stuck(printable("Degraded: " + textAt(live, "/status/message")));
    for (const char* type : {"Ready", "Released", "ChartFetched"}) {
        const auto condition = conditionOf(live, type);
        if (condition.isEmpty() || condition["status"] == "True")
            continue;
        const bool failed =
            condition["status"] == "False" &&
            !isOneOf(textAt(condition, "/reason"), {"Progressing", "DependencyNotReady"}) &&
            (contains(textAt(live, "/kind"), "HelmRelease") || contains(conditionText(condition), "Fail"));
        return failed ? stuck(conditionText(condition)) : rolling(conditionText(condition));
    }
    const bool countsLikeDeployment =
        valueAt(live, "/status/updatedReplicas").isDouble() && valueAt(live, "/status/availableReplicas").isDouble();
    return countsLikeDeployment ? judgeDeployment(live, pods) : RolloutVerdict();
}

RolloutVerdict judgePod(const QJsonObject& live) {
    const std::string phase = textAt(live, "/status/phase");
    if (phase == "Failed")
        return stuck(printable("the pod failed " + textAt(live, "/status/reason")));
    return isOneOf(phase, {"Running", "Succeeded"}) ? RolloutVerdict() : rolling("the pod has not started");
}

RolloutVerdict judgeKind(const QJsonObject& live, const Rollout& pods) {
    const std::string kind = textAt(live, "/kind");
    const bool isApps = textAt(live, "/apiVersion").starts_with("apps/");
    if (kind == "Pod")
        return judgePod(live);
    if (kind == "CronJob")
        return {.keepsOldPods = true};
    const int generation = numberAt(live, "/metadata/generation");
    const bool alwaysObserves = isApps || contains(kind, "HelmRelease");
    if (numberAt(live, "/status/observedGeneration", alwaysObserves ? 0 : generation) < generation)
        return valueAt(live, "/spec/suspend").toBool() ? stuck("it is suspended")
                                                       : rolling("the controller has not seen the new spec");
    if (kind == "ReplicationController" || (isApps && kind == "ReplicaSet"))
        return {.state = judgeCounts(pods).state, .detail = judgeCounts(pods).detail};
    if (!isApps)
        return judgeConditions(live, pods);
    if (textAt(live, "/spec/updateStrategy/type") == "OnDelete")
        return judgeOnDelete(pods);
    if (kind == "Deployment")
        return judgeDeployment(live, pods);
    return kind == "DaemonSet" ? judgeDaemonSet(pods) : judgeStatefulSet(live, pods);
}

} // namespace

RolloutVerdict judgeRollout(const QJsonObject& live) {
    const Rollout pods = podCounts(live);
    RolloutVerdict verdict = judgeKind(live, pods);
    verdict.counts = pods;
    return verdict;
}

} // namespace slipway::cluster
