#include "models/review_text.h"

#include "base/text.h"

namespace slipway::ui {

QString ReviewText::ofTarget(const ContainerKey& key) {
    const QString workload = Wording::workloadName(key.workload);
    const QString container = Wording::line(key.container);
    return container.isEmpty() || container == workload ? workload : workload + " › " + container;
}

QString ReviewText::ofMove(const std::string& policy, const std::string& from, const std::string& to) {
    const ImageRef before = ImageRef::split(from);
    const ImageRef after = ImageRef::split(to);
    const bool sameRepository = policy.empty() && (from.empty() || to.empty() || before.name == after.name);
    const auto shown = [&](const std::string& text, const ImageRef& image) {
        return sameRepository ? Wording::version(image) : Wording::line(text);
    };
    if (to.empty())
        return policy.empty() ? tr("removed, was %1").arg(shown(from, before))
                              : tr("%1 removed").arg(Wording::line(policy));
    const QString move = from == to || from.empty() ? shown(to, after) : shown(from, before) + " → " + shown(to, after);
    return !policy.empty() ? Wording::line(policy) + ": " + move : from.empty() ? tr("added at %1").arg(move) : move;
}

ListRow ReviewText::ofChange(const ChangeRow& change) {
    using Kind = ChangeRow::Kind;
    ListRow row{.title = change.key.target.workload.empty() ? Wording::line(change.place.text())
                                                            : ofTarget(change.key.target),
                .aside = Wording::wholeEnvironment(change.key.target.environment)};
    const bool stays = change.to.empty() && change.key.policy.empty();
    QStringList details{stays && change.from.empty()
                            ? QString()
                            : ofMove(change.key.policy, change.from, stays ? change.from : change.to),
                        toQt(change.note)};
    details.removeAll(QString());
    row.detail = details.join(" · ");
    row.dimmed = change.kind == Kind::Unticked || change.kind == Kind::Skipped || change.kind == Kind::AlreadyThere;
    if (change.kind == Kind::Changed || change.kind == Kind::Refused || change.kind == Kind::Unticked)
        row.tick = change.kind == Kind::Unticked ? Qt::Unchecked : Qt::Checked;
    const auto mark = [&](const char* icon, Tone tone, const QString& badge) {
        std::tie(row.icon, row.tone, row.badge) = std::tuple(QString(icon), tone, badge);
    };
    if (change.kind == Kind::Refused)
        mark("error", Tone::Danger, tr("refused"));
    else if (change.kind == Kind::SideEffect)
        mark("warning", Tone::Warning, tr("also changes"));
    else if (change.kind == Kind::Skipped)
        mark("minus", Tone::Muted, tr("skipped"));
    else if (change.kind == Kind::AlreadyThere)
        mark("check", Tone::Muted, tr("already there"));
    else if (contains(change.note, "downgrade:"))
        mark("warning", Tone::Warning, tr("downgrade"));
    else if (contains(change.note, "major version jump:"))
        mark("warning", Tone::Warning, tr("major"));
    else if (!change.note.empty())
        mark("warning", Tone::Warning, change.note.starts_with("offline:") ? tr("unchecked") : tr("warning"));
    return row;
}

ListRow ReviewText::ofFile(const FileDiff& file) {
    return {.tone = Tone::Ok,
            .title = Wording::line(file.path),
            .badge = file.created ? tr("new") : QString(),
            .aside = QString("+%1 −%2").arg(file.added).arg(file.removed)};
}

QString ReviewText::ofCounts(const ReviewContent& content) {
    QStringList parts;
    if (content.containers > 0)
        parts << Wording::containers(content.containers);
    if (content.policies > 0)
        parts << tr("policies of %1").arg(Wording::workloads(content.policies));
    if (!content.plan->files.empty())
        parts << Wording::files(content.plan->files.size());
    if (const auto refused = content.plan->count(Outcome::State::Refused))
        parts << tr("%1 refused").arg(refused);
    if (const auto skipped = content.plan->count(Outcome::State::Skipped))
        parts << tr("%1 skipped").arg(skipped);
    return parts.join(", ");
}

QString ReviewText::ofButton(const ReviewContent& content, Destination destination) {
    if (content.environments.empty())
        return tr("Release");

    const std::string& name = content.environments.front();
    const QString where = content.environments.size() > 1 ? Wording::environments(content.environments.size())
                                                          : Wording::environment(name);
    const QString what = Wording::containers(content.containers);
    const auto action = content.plan->request.action;
    if (content.containers == 0)
        return tr("Change the policies of %1").arg(Wording::workloads(content.policies));
    if (destination == Destination::PullRequest || destination == Destination::Branch)
        return tr("Propose %1 for %2").arg(what, where);
    if (name == "." && content.environments.size() == 1)
        return (action == Request::Action::Rollback ? tr("Roll back %1") : tr("Release %1")).arg(what);
    return (action == Request::Action::Promote    ? tr("Promote %1 to %2")
            : action == Request::Action::Rollback ? tr("Roll back %1 in %2")
                                                  : tr("Release %1 to %2"))
        .arg(what, where);
}

QString ReviewText::ofCautions(const ReviewContent& content) {
    constexpr std::size_t most = 3;
    QStringList lines;
    if (!content.sideEffects.empty())
        lines << tr("One value drives more than you picked, so this also changes: %1")
                     .arg(Wording::line(listed(content.sideEffects, most)));
    if (!content.warnings.empty()) {
        const std::size_t shown = std::min(content.warnings.size(), most);
        lines << Wording::sentence(
            printable(join({content.warnings.begin(), content.warnings.begin() + static_cast<int>(shown)}, "; ")));
        if (shown < content.warnings.size())
            lines.last() += tr("; and %1 more, on the rows below").arg(content.warnings.size() - shown);
    }
    return lines.join('\n');
}

QString ReviewText::ofChecks(const std::vector<ProofCheck>& checks, bool ran, bool withDetails) {
    QStringList parts;
    for (const auto& check : checks) {
        if (check.ran != ran)
            continue;
        parts << (ran ? "✓ " + toQt(check.claim) : tr("– %1 did not run").arg(toQt(check.claim).remove(" agrees")));
        if (withDetails && !check.detail.empty())
            parts.last() += ": " + Wording::line(check.detail);
    }
    parts.removeDuplicates();
    return parts.join(withDetails ? "\n" : "   ");
}

} // namespace slipway::ui
