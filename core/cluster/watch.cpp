#include "cluster/watch.h"

#include "base/text.h"

#include <QDeadlineTimer>

#include <algorithm>
#include <set>
#include <thread>

namespace slipway::cluster {
namespace {

/// The first reason to give up; else the first reason to wait, as `timed-out`; else success.
Status arrival(const std::vector<EnvironmentStatus>& reading) {
    Status verdict;
    for (const auto& environment : reading) {
        for (const auto& problem : environment.problems) {
            if (problem.code != "unreachable")
                return fail(problem);
        }
        for (const auto& workload : environment.workloads) {
            if (workload.state == State::InStep)
                continue;
            const std::string news = ContainerKey{environment.environment, workload.id, {}}.text() + " is " +
                                     stateName(workload.state) +
                                     (workload.detail.empty() ? "" : ": " + workload.detail);
            if (workload.state == State::Stuck)
                return fail("rollout-stuck", news, {}, "Mend the cause, or roll the release back.");
            if (verdict)
                verdict = fail("timed-out", "the time limit passed while " + news, {},
                               workload.state == State::NotSynced ? "Check that the commit is pushed and synced." : "");
        }
    }
    return verdict;
}

void pauseUntil(const QDeadlineTimer& deadline, const Cancel& cancel) {
    constexpr std::chrono::milliseconds slice(20);
    while (!deadline.hasExpired() && !cancel.requested())
        std::this_thread::sleep_for(slice);
}

} // namespace

std::vector<ContainerKey> releasedContainers(const Plan& plan) {
    std::vector<ContainerKey> keys;
    for (const auto& outcome : plan.outcomes) {
        if (outcome.policy.empty() &&
            (outcome.state == Outcome::State::Changed || outcome.state == Outcome::State::AlreadyThere))
            keys.push_back(outcome.key);
    }
    for (const auto& effect : plan.sideEffects) {
        if (!effect.key.container.empty())
            keys.push_back(effect.key);
    }
    return keys;
}

Status watchRollout(const Project& project, const Inventory& released, const std::vector<ContainerKey>& containers,
                    const Bindings& bindings, const WatchOptions& options) {
    std::map<std::string, std::set<std::string>> watched;
    for (const auto& key : containers) {
        if (bindings.contains(key.environment) && released.find(key).workload)
            watched[key.environment].insert(key.workload);
    }
    if (watched.empty())
        return fail("no-context", "no environment of this release is tied to a cluster context");
    const QDeadlineTimer limit(options.limit);
    for (;;) {
        std::vector<EnvironmentStatus> reading;
        reading.reserve(watched.size());
        for (const auto& [name, ids] : watched)
            reading.push_back(readStatus(
                project, *released.findEnvironment(name), bindings.at(name),
                {.workloads = {ids.begin(), ids.end()}, .interactive = options.interactive, .cancel = options.cancel}));
        SLIPWAY_CHECK(options.cancel.check());
        if (options.progress)
            options.progress(reading);
        const Status verdict = arrival(reading);
        if (verdict || verdict.error().code != "timed-out" || limit.hasExpired())
            return verdict;
        pauseUntil(std::min(limit, QDeadlineTimer(options.interval)), options.cancel);
    }
}

} // namespace slipway::cluster
