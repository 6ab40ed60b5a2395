#include "image/ranking.h"

#include "base/text.h"
#include "image/tag_order.h"

#include <re2/re2.h>

#include <algorithm>
#include <limits>

namespace slipway {
namespace {

using JudgedTags = std::vector<JudgedTag>;

/// Every tag once, the current one included.
JudgedTags judgeAll(const TagOrder& order, const std::string& current, const std::vector<std::string>& tags,
                    const TagDates& dates) {
    JudgedTags judged;
    judged.reserve(tags.size() + 1);
    for (const auto& tag : tags) {
        if (tag != current && !isArtifactTag(tag))
            judged.push_back(order.judge(tag, dates));
    }
    if (!current.empty())
        judged.push_back(order.judge(current, dates));
    return judged;
}

// Comparing by date where both have one and by name otherwise would be no order: it has cycles. So a tag without a
// date goes right after the dated one that precedes it in natural order.
void assignSortDates(JudgedTags& tags) {
    std::sort(tags.begin(), tags.end(), [](const auto& a, const auto& b) { return naturalCompare(a.tag, b.tag) < 0; });
    Timestamp previous = std::numeric_limits<Timestamp>::min();
    for (auto& tag : tags) {
        tag.sortDate = tag.built.value_or(previous);
        if (tag.objection.empty())
            previous = tag.sortDate;
    }
}

bool unrelatedComesFirst(const JudgedTag& left, const JudgedTag& right) {
    const auto weight = [](const TagShape& shape) {
        using Scheme = TagShape::Scheme;
        return shape.scheme == Scheme::None ? int(Scheme::Stamp) + 1 : int(shape.scheme);
    };
    if (weight(left.shape) != weight(right.shape))
        return weight(left.shape) < weight(right.shape);
    const int order = left.shape.compare(right.shape);
    return (order != 0 ? order : naturalCompare(left.tag, right.tag)) > 0;
}

void sortNewestFirst(JudgedTags& tags, const TagOrder& order, const std::string& current) {
    if (order.usesDates())
        assignSortDates(tags);
    std::sort(tags.begin(), tags.end(), [&](const JudgedTag& left, const JudgedTag& right) {
        if (left.comparable != right.comparable)
            return left.comparable;
        if (!left.comparable)
            return left.tag == current || right.tag == current ? right.tag != current
                                                               : unrelatedComesFirst(left, right);
        if (const int byName = order.compareNames(left, right))
            return byName > 0;
        if (left.sortDate != right.sortDate)
            return left.sortDate > right.sortDate;
        const auto counts = [&](const JudgedTag& tag) { return tag.objection.empty() || tag.tag == current; };
        if (counts(left) != counts(right))
            return counts(left);
        return naturalCompare(left.tag, right.tag) > 0;
    });
}

/// Why a tag that sorts before the current one may be no newer after all.
std::string doubtOf(const JudgedTag& tag, const JudgedTag& current, const TagOrder& order) {
    if (!order.usesDates() || !current.comparable || order.compareNames(tag, current) != 0)
        return {};
    const bool bothDated = tag.built && current.built;
    if (bothDated && (*tag.built != *current.built || order.isStated()))
        return {};
    // The natural order of hashes is chance.
    const bool isHash = order.currentShape().hashLength > 0;
    const bool namesMayTell = !isHash || (order.isStated() && !tag.built && !current.built);
    if (namesMayTell && naturalCompare(tag.tag, current.tag) > 0)
        return {};
    if (bothDated)
        return "it has the same build date as " + current.tag;
    return "the build date of " + (tag.built ? current.tag : tag.tag) + " is unknown";
}

RankedTag place(const JudgedTag& tag, const JudgedTag* current, const TagOrder& order) {
    using Place = RankedTag::Place;
    RankedTag ranked{tag.tag, Place::Unrelated, tag.objection.empty(), tag.objection};
    if (!current) {
        ranked.reason = ranked.eligible ? "the image has no tag to compare with" : ranked.reason;
    } else if (&tag == current) {
        ranked.place = Place::Current;
    } else if (tag.comparable && &tag > current) {
        ranked.place = Place::Older;
    } else if (tag.comparable) {
        const std::string doubt = ranked.eligible ? doubtOf(tag, *current, order) : "";
        ranked.place = doubt.empty() ? Place::Newer : Place::Unrelated;
        ranked.reason += doubt;
    }
    return ranked;
}

Ranking rankByValidPolicy(const TagOrder& order, const std::string& current, const std::vector<std::string>& tags,
                          const TagDates& dates) {
    Ranking ranking;
    ranking.rule = order.rule();
    ranking.currentIsListed = std::find(tags.begin(), tags.end(), current) != tags.end();
    JudgedTags judged = judgeAll(order, current, tags, dates);
    sortNewestFirst(judged, order, current);
    const auto found = std::find_if(judged.begin(), judged.end(), [&](const auto& tag) { return tag.tag == current; });
    ranking.tags.reserve(judged.size());
    for (const auto& tag : judged) {
        RankedTag& ranked = ranking.tags.emplace_back(place(tag, found == judged.end() ? nullptr : &*found, order));
        if (!ranked.eligible)
            continue;
        if (ranking.newest.empty() && (tag.tag != current || ranking.currentIsListed))
            ranking.newest = tag.tag;
        if (ranked.place != RankedTag::Place::Newer)
            continue;
        if (ranking.behind++ == 0)
            ranking.pick = ranking.newest = tag.tag;
        else
            ranked.reason = ranking.pick + " is newer";
    }
    return ranking;
}

} // namespace

std::optional<Timestamp> TagDates::of(const std::string& tag) const {
    const auto found = built.find(tag);
    return found == built.end() ? std::nullopt : std::optional(found->second);
}

bool isArtifactTag(std::string_view tag) {
    // cosign's scheme, and the OCI referrers fallback, which has no suffix.
    static const RE2 form(R"(sha(256|384|512)-([0-9a-f]{64,}(\.[\w.-]+)?|[0-9a-f]+\.(sig|att|sbom)))");
    return tag.starts_with("sha") && RE2::FullMatch(tag, form);
}

Ranking rankTags(const TagPolicy& policy, const std::string& current, const std::vector<std::string>& tags,
                 const TagDates& dates) {
    const auto filter = TagFilter::compile(policy);
    if (filter)
        return rankByValidPolicy({*filter, policy.lowestFirst, current, tags}, current, tags, dates);
    Ranking ranking = rankTags({}, current, tags, dates);
    for (auto& tag : ranking.tags) {
        tag.eligible = false;
        tag.reason = "the policy is invalid";
    }
    return {.tags = std::move(ranking.tags),
            .currentIsListed = ranking.currentIsListed,
            .rule = "none, since the policy is invalid",
            .problem = filter.error()};
}

std::vector<std::string> tagsNeedingDates(const TagPolicy& policy, const std::string& current,
                                          const std::vector<std::string>& tags) {
    const auto filter = TagFilter::compile(policy);
    if (!filter || current.empty())
        return {};
    const TagOrder order(*filter, policy.lowestFirst, current, tags);
    if (!order.usesDates())
        return {};
    const JudgedTag running = order.judge(current, {});
    const bool listed = std::find(tags.begin(), tags.end(), current) != tags.end();
    JudgedTags rivals = judgeAll(order, current, tags, {});
    std::erase_if(rivals, [&](const JudgedTag& tag) {
        return tag.tag == current ? !listed : !tag.objection.empty() || order.compareNames(tag, running) < 0;
    });
    std::stable_sort(rivals.begin(), rivals.end(),
                     [&](const auto& left, const auto& right) { return order.compareNames(left, right) < 0; });
    std::vector<std::string> needed;
    for (std::size_t index = 0; index < rivals.size(); ++index) {
        const auto tiesWith = [&](std::size_t other) {
            return other < rivals.size() && order.compareNames(rivals[index], rivals[other]) == 0;
        };
        if (tiesWith(index + 1) || (index > 0 && tiesWith(index - 1)))
            needed.push_back(rivals[index].tag);
    }
    return needed;
}

} // namespace slipway
