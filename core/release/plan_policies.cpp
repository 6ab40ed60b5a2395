#include "release/plan_policies.h"

#include "manifest/flux/annotations.h"
#include "manifest/routes.h"

#include <algorithm>

namespace slipway {
namespace {

/// The other workloads that a route would change too.
std::vector<ContainerRef> sharersOf(const Plan& plan, const PolicyWish& wish, const Workload& target,
                                    const std::string& key, const Claim& claim) {
    std::vector<ContainerRef> sharers;
    for (const auto* environments : {&plan.base->environments, &plan.base->beyondScope}) {
        for (const auto& environment : *environments) {
            for (const auto& workload : environment.workloads) {
                const ContainerRef other{&environment, &workload};
                const auto wantsTheSame = [&](const PolicyWish& w) {
                    return w.policy == wish.policy && w.value == wish.value && w.key == other.key();
                };
                const bool mayShare = workload.baseName == target.baseName || workload.policies.contains(wish.policy);
                if (&workload == &target || !mayShare)
                    continue;
                const auto routes = annotationRoutes(*plan.base, workload, key);
                if (std::any_of(routes.begin(), routes.end(),
                                [&](const Route& route) { return route.claim == claim; }) &&
                    std::none_of(plan.request.policies.begin(), plan.request.policies.end(), wantsTheSame))
                    sharers.push_back(other);
            }
        }
    }
    return sharers;
}

Status writeAnnotation(Plan& plan, ChangeSet& changes, const PolicyWish& wish, const Workload& workload,
                       const std::string& key, Outcome& outcome) {
    std::optional<std::pair<Route, std::vector<ContainerRef>>> best;
    for (auto& route : annotationRoutes(*plan.base, workload, key)) {
        auto sharers = sharersOf(plan, wish, workload, key, route.claim);
        if (!best || sharers.size() < best->second.size())
            best.emplace(std::move(route), std::move(sharers));
        if (best->second.empty())
            break;
    }
    if (!best)
        return fail("uneditable", workload.id + " is generated, so it has no annotations to edit", workload.location,
                    "Set its policies through the chart's values or template.");
    SLIPWAY_CHECK(best->first.write(changes, wish.value));
    outcome.edited.push_back(best->first.location);
    for (const auto& other : best->second)
        plan.sideEffects.push_back(
            {other.key(), wish.policy, other.workload->policy(wish.policy), outcome.to, best->first.location});
    return {};
}

Status planPolicy(Plan& plan, ChangeSet& changes, const PolicyWish& wish, Outcome& outcome) {
    const ContainerRef found = plan.base->find(wish.key);
    if (!found.workload)
        return fail("unknown-workload", wish.key.text() + " does not exist");
    const Workload& workload = *found.workload;
    outcome.from = workload.policy(wish.policy);
    if (effectivePolicy(outcome.from) == effectivePolicy(outcome.to)) {
        const auto& containers = workload.containers;
        const auto ruled =
            std::find_if(containers.begin(), containers.end(), [](const Container& c) { return c.automated; });
        if (wish.policy == "automated" && effectivePolicy(outcome.to).empty() && ruled != containers.end())
            return fail("uneditable", workload.id + " is automated by an image policy, not by an annotation",
                        ruled->policy.location, "Lock the workload, or remove the rule from that policy.");
        outcome.state = Outcome::State::AlreadyThere;
        return {};
    }
    for (const auto& container : workload.containers) {
        if (container.blocker && container.blocker->code == "defined-twice")
            return fail(*container.blocker);
    }
    for (const auto& key : flux::annotationKeys(workload, wish.policy))
        SLIPWAY_CHECK(writeAnnotation(plan, changes, wish, workload, key, outcome));
    return {};
}

} // namespace

std::string effectivePolicy(const std::string& value) {
    return value == "false" ? std::string() : value;
}

void planPolicies(Plan& plan, ChangeSet& changes) {
    for (const auto& wish : plan.request.policies) {
        Outcome outcome{.key = wish.key, .to = wish.value.value_or(""), .policy = wish.policy};
        if (const Status planned = planPolicy(plan, changes, wish, outcome); !planned) {
            outcome.state = Outcome::State::Refused;
            outcome.cause = planned.error();
        }
        plan.outcomes.push_back(std::move(outcome));
    }
}

} // namespace slipway
