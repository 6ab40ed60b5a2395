#include "manifest/workloads.h"

#include "base/parallel.h"
#include "base/text.h"
#include "manifest/flux/annotations.h"
#include "manifest/flux/image_policies.h"
#include "manifest/helm/helm_release.h"
#include "manifest/image_slots.h"
#include "manifest/image_text.h"
#include "manifest/legacy_init.h"
#include "patch/guards.h"

#include <algorithm>

namespace slipway {
namespace {

constexpr std::size_t workloadsWorthAThread = 200;

std::optional<Diagnostic> blockerOf(const yaml::Node* value) {
    const auto piece = decidingPiece(value);
    if (piece && piece->blocker)
        return *piece->blocker;
    if (piece && piece->isStored()) {
        if (const Status editable = checkEditable(piece->source); !editable)
            return editable.error();
    }
    const auto image = ImageRef::parse(value->scalar());
    if (image)
        return std::nullopt;
    const Location location = piece ? piece->location() : yaml::locate(value);
    if (value->scalar().find_first_of("${") != std::string_view::npos)
        return Diagnostic{"unset-variable",
                          "the image " + printable(value->scalar()) +
                              " has a variable that nothing in this repository sets",
                          location, "Set it in the repository, or give it a default.", Severity::Note};
    return Diagnostic{"invalid-image", image.error().message, location, "Correct the image by hand."};
}

void finishContainer(Container& container, const Draft& draft, std::vector<Diagnostic>& problems) {
    const yaml::Node* value = container.values.front();
    container.image = ImageRef::split(value->scalar());
    const auto piece = decidingPiece(value);
    container.source = piece ? piece->location() : yaml::locate(value);
    for (const yaml::Node* each : container.values)
        container.blocker = container.blocker ? container.blocker : blockerOf(each);
    // An encrypted file is sound; it only cannot be released.
    if (container.blocker && container.blocker->code != "sops")
        problems.push_back(*container.blocker);
    if (!container.blocker)
        container.blocker = draft.blocker;
}

struct Remarks {
    std::vector<Diagnostic> problems;
    std::vector<Diagnostic> findings;
};

void finishWorkload(Workload& workload, const Draft& draft, const flux::ImagePolicies& policies, Remarks& remarks) {
    for (const auto& label : yaml::entries(yaml::get(workload.resource, {"metadata", "labels"})))
        workload.labels[std::string(label.name)] = yaml::text(label.value);
    flux::readPolicies(workload, remarks.findings);
    for (auto& container : workload.containers) {
        finishContainer(container, draft, remarks.problems);
        policies.apply(container, remarks.findings);
        for (const auto& rule : draft.imageRules) {
            if (rule.repository == container.image.repository()) {
                container.policy = rule.policy;
                container.automated = true;
            }
        }
    }
}

void refuseTwins(Reading& reading, std::vector<Workload>& workloads) {
    std::stable_sort(workloads.begin(), workloads.end(),
                     [](const Workload& a, const Workload& b) { return a.id < b.id; });
    for (std::size_t first = 0, i = 1; i < workloads.size(); ++i) {
        Workload& kept = workloads[first];
        if (workloads[i].id != kept.id) {
            first = i;
            continue;
        }
        // A file and a link to it are one definition.
        if (workloads[i].resource == kept.resource)
            continue;
        const Diagnostic twice{
            "defined-twice",
            printable(kept.id) + " is defined twice in one environment: here and at " + kept.location.text(),
            workloads[i].location, "Remove one of them, or list its file under ignore in .slipway.yaml."};
        reading.report(twice);
        for (const auto& container : workloads[i].containers) {
            if (!kept.find(container.name))
                kept.containers.push_back(container);
        }
        for (auto& container : kept.containers)
            container.blocker = twice;
    }
    workloads.erase(std::unique(workloads.begin(), workloads.end(),
                                [](const Workload& a, const Workload& b) { return a.id == b.id; }),
                    workloads.end());
}

std::vector<Workload> findWorkloads(Reading& reading, Draft& draft) {
    std::vector<Workload> found(draft.resources.size());
    parallelFor(
        found.size(),
        [&](std::size_t i) {
            auto images = helm::isRelease(draft.resources[i])
                              ? std::vector<ImageSlot>()
                              : findImageSlots(draft.resources[i], reading.config().kinds);
            if (images.empty())
                return;
            found[i] = workloadFor(draft.resources[i]);
            found[i].containers.reserve(images.size());
            for (auto& slot : images)
                found[i].containers.push_back({.name = std::move(slot.name),
                                               .role = slot.role,
                                               .pointer = jsonPointer(slot.path),
                                               .values = {slot.image}});
        },
        workloadsWorthAThread);

    std::vector<Workload> workloads = std::move(draft.workloads);
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (helm::isRelease(draft.resources[i]))
            found[i] = helm::releaseWorkload(reading, draft, draft.resources[i]);
        if (found[i].name.empty())
            continue;
        addLegacyInitContainers(reading, draft.resources[i], found[i]);
        workloads.push_back(std::move(found[i]));
    }
    return workloads;
}

void checkPatterns(Reading& reading, const std::vector<Environment>& environments) {
    std::map<std::string, Status> verdicts;
    for (const auto& environment : environments) {
        for (const auto& workload : environment.workloads) {
            for (const auto& container : workload.containers) {
                if (!container.policy.isStated())
                    continue;
                const auto [verdict, isNew] =
                    verdicts.try_emplace(container.policy.pattern + '\n' + container.policy.filter);
                if (isNew)
                    verdict->second = container.policy.validate();
                if (!verdict->second)
                    reading.remark({"invalid-pattern", verdict->second.error().message, container.policy.location,
                                    verdict->second.error().remedy},
                                   Severity::Error);
            }
        }
    }
}

} // namespace

Workload workloadFor(const Resource& resource) {
    return {.id = resource.id(),
            .apiVersion = std::string(yaml::field(resource.node, "apiVersion")),
            .kind = std::string(resource.kind()),
            .nameSpace = std::string(resource.nameSpace()),
            .name = std::string(resource.name()),
            .baseName = std::string(resource.names().back().name),
            .location = yaml::locate(resource.manifest),
            .resource = resource.node,
            .stages = resource.stages};
}

std::vector<Environment> finishDrafts(Reading& reading) {
    const flux::ImagePolicies policies(reading.drafts);
    std::vector<Environment> environments;
    for (auto& draft : reading.drafts) {
        Environment environment{.path = draft.path,
                                .format = draft.format,
                                .workloads = findWorkloads(reading, draft),
                                .renderer = draft.renderer};
        std::vector<Remarks> remarks(environment.workloads.size());
        parallelFor(
            remarks.size(),
            [&](std::size_t i) { finishWorkload(environment.workloads[i], draft, policies, remarks[i]); },
            workloadsWorthAThread);
        for (auto& [problems, findings] : remarks) {
            reading.diagnostics.insert(problems.begin(), problems.end());
            for (const auto& finding : findings)
                reading.remark(finding, finding.severity == Severity::Note ? Severity::Note : Severity::Warning);
        }
        refuseTwins(reading, environment.workloads);
        environment.gaps = draft.gaps;
        environment.resources.reserve(draft.resources.size());
        for (const auto& resource : draft.resources)
            environment.resources.push_back(resource.node);
        environments.push_back(std::move(environment));
    }
    checkPatterns(reading, environments);
    return environments;
}

} // namespace slipway
