#include "image/ranking.h"
#include "image/tag_order.h"

#include <algorithm>

namespace slipway {
namespace {

/// Positive if `to` is the newer one; zero if the policy's order does not tell from names.
int stepByPolicy(const std::string& from, const std::string& to, const TagPolicy& policy) {
    const auto filter = TagFilter::compile(policy);
    if (!filter || (policy.extract.empty() && filter->order() != TagPolicy::Order::Numerical &&
                    filter->order() != TagPolicy::Order::Alphabetical))
        return 0;
    const TagOrder order(*filter, policy.lowestFirst, from, {});
    const JudgedTag before = order.judge(from, {});
    const JudgedTag after = order.judge(to, {});
    return before.comparable && after.comparable ? order.compareNames(after, before) : 0;
}

bool numbersCompare(const TagShape& left, const TagShape& right) {
    using Scheme = TagShape::Scheme;
    // `16` is a shorter way to say `16.2`, but a build number such as 150 is not.
    const auto isVersion = [](const TagShape& shape) {
        return shape.scheme == Scheme::Version || (shape.scheme == Scheme::Count && shape.numbers.front().size() <= 2);
    };
    if (left.scheme == Scheme::Stamp && right.scheme == Scheme::Stamp)
        return left.numbers.front().size() == right.numbers.front().size();
    return left.scheme != Scheme::None && (left.scheme == right.scheme || (isVersion(left) && isVersion(right)));
}

} // namespace

Move judgeMove(const std::string& from, const std::string& to, const TagPolicy& policy, const TagDates& dates) {
    Move move;
    if (from == to || from.empty() || to.empty())
        return move;
    TagShape before = TagShape::ofCurrent(from, {to});
    TagShape after = TagShape::of(to, before.hashLength);
    int step = stepByPolicy(from, to, policy);
    if (step == 0 && numbersCompare(before, after)) {
        // 1.25 is no older than 1.25.3.
        const auto shared = std::min(before.numbers.size(), after.numbers.size());
        before.numbers.resize(shared);
        after.numbers.resize(shared);
        step = after.compare(before);
        const bool versioned = before.scheme == TagShape::Scheme::Version || after.scheme == TagShape::Scheme::Version;
        move.majorJump = step > 0 && versioned && before.numbers.front() != after.numbers.front();
    }
    const auto builtBefore = dates.of(from);
    const auto builtAfter = dates.of(to);
    const bool builtEarlier = step == 0 && (before.numbers.empty() || before.hashLength > 0 || after.numbers.empty()) &&
                              builtBefore && builtAfter && *builtAfter < *builtBefore;
    move.downgrade = step < 0 || builtEarlier;
    if (move.downgrade)
        move.warnings.push_back("downgrade: " + to + (builtEarlier ? " was built before " : " is older than ") + from);
    if (move.majorJump)
        move.warnings.push_back("major version jump: from " + from + " to " + to);
    return move;
}

} // namespace slipway
