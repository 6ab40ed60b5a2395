#include "cli/review.h"

#include "base/text.h"
#include "cli/output/outcomes.h"
#include "cli/output/table.h"

#include <set>

namespace slipway::cli {
namespace {

using Unticked = std::set<ContainerKey>;

Plan planWithout(const Plan& whole, const Unticked& unticked) {
    Request request = whole.request;
    std::erase_if(request.images, [&](const ImageWish& wish) { return unticked.contains(wish.key); });
    std::erase_if(request.decided, [&](const Outcome& outcome) { return unticked.contains(outcome.key); });
    return makePlan(whole.base, request, interruption());
}

void showChoices(const std::vector<const Outcome*>& choices, const Unticked& unticked, const Plan& plan) {
    printDiff(unifiedPatch(plan.files), Stream::Err);
    Table table({"", "", "WORKLOAD", "UPDATES"});
    for (std::size_t index = 0; index < choices.size(); ++index) {
        const ContainerKey& key = choices[index]->key;
        table.add({std::to_string(index + 1), unticked.contains(key) ? "[ ]" : "[x]",
                   ContainerKey{key.environment, key.workload, {}}.text(), updateText(*choices[index])});
    }
    table.print(Stream::Err);
    for (const auto& effect : plan.sideEffects)
        tell("also changes: " + effect.text());
    tellRemarks(plan, 1);
}

void toggleChoices(const std::string& answer, const std::vector<const Outcome*>& choices, Unticked& unticked) {
    for (const QString& word : toQt(answer).replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
        const std::size_t number = word.toUInt();
        if (number == 0 || number > choices.size())
            tell("There is no update " + word.toStdString());
        else if (unticked.erase(choices[number - 1]->key) == 0)
            unticked.insert(choices[number - 1]->key);
    }
}

} // namespace

Result<Plan> reviewInteractively(const Plan& whole) {
    std::vector<const Outcome*> choices;
    for (const auto& outcome : whole.outcomes) {
        if (outcome.policy.empty() &&
            (outcome.state == Outcome::State::Changed || outcome.state == Outcome::State::Refused))
            choices.push_back(&outcome);
    }
    Unticked unticked;
    Plan plan = whole;
    while (!choices.empty()) {
        showChoices(choices, unticked, plan);
        const auto answer = ask("Enter releases the ticked updates; numbers tick or untick; q quits:");
        if (!answer || isOneOf(*answer, {"q", "quit", "n", "no"}))
            return fail("cancelled", "cancelled; nothing was written");
        if (isOneOf(*answer, {"", "y", "yes"}))
            break;
        toggleChoices(*answer, choices, unticked);
        plan = planWithout(whole, unticked);
    }
    if (!choices.empty() && unticked.size() == choices.size())
        return fail("cancelled", "no update is ticked; nothing was written");
    return plan;
}

} // namespace slipway::cli
