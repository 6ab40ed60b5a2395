#include "image/tag_order.h"

#include "base/text.h"

namespace slipway {

TagOrder::TagOrder(TagFilter filter, bool lowestFirst, std::string current, const std::vector<std::string>& tags)
    : m_filter(std::move(filter)), m_direction(lowestFirst ? -1 : 1), m_current(std::move(current)),
      m_shape(TagShape::ofCurrent(m_current, tags)) {}

std::string TagOrder::familyObjection(const TagShape& shape) const {
    if (m_current.empty())
        return "the image has no tag to compare with";
    // Six digits may be a count or a date such as 240102; coming from 150, they are a date.
    const bool leaps = !shape.numbers.empty() && !m_shape.numbers.empty() && shape.numbers.front().size() >= 6 &&
                       shape.numbers.front().size() > m_shape.numbers.front().size() + 1;
    if (m_shape.floats() || shape.form != m_shape.form || shape.scheme != m_shape.scheme || leaps)
        return "not of the same family as " + m_current;
    const bool continues = !m_shape.prerelease.empty() && shape.numbers == m_shape.numbers;
    return shape.prerelease.empty() || continues ? "" : "a pre-release";
}

JudgedTag TagOrder::judge(const std::string& tag, const TagDates& dates) const {
    using Order = TagPolicy::Order;
    JudgedTag judged{.tag = tag, .objection = m_filter.objection(tag), .shape = TagShape::of(tag, m_shape.hashLength)};
    const auto object = [&](std::string objection) {
        if (judged.objection.empty() && tag != m_current)
            judged.objection = std::move(objection);
    };
    if (tag == "latest" && isStated() && !m_filter.namesLatest())
        object("only glob:latest matches latest");
    if (usesDates()) {
        judged.built = dates.of(tag);
        if (const auto broken = dates.unreadable.find(tag); broken != dates.unreadable.end())
            object("its image cannot be read: " + broken->second.message);
    }
    const auto text = m_filter.judgedText(tag);
    judged.text = text.value_or("");
    switch (m_filter.order()) {
    case Order::Default:
        object(familyObjection(judged.shape));
        judged.comparable = !m_shape.floats() && judged.shape.scheme == m_shape.scheme &&
                            (!m_shape.numbers.empty() || judged.shape.form == m_shape.form);
        break;
    case Order::Semver:
        judged.version = SemVersion::parse(judged.text);
        judged.comparable = judged.version.has_value();
        break;
    case Order::BuildDate:
        judged.comparable = judged.objection.empty() || judged.built;
        break;
    case Order::Alphabetical:
        judged.comparable = text && judged.objection.empty();
        break;
    case Order::Numerical:
        judged.comparable = tagNumber(judged.text).has_value();
        judged.number = tagNumber(judged.text).value_or(0);
        break;
    case Order::Digest:
        object("the policy stays on " + m_current + " and follows its digest");
        break;
    }
    return judged;
}

int TagOrder::compareNames(const JudgedTag& left, const JudgedTag& right) const {
    switch (m_filter.order()) {
    case TagPolicy::Order::Default:
        return left.shape.compare(right.shape);
    case TagPolicy::Order::Semver:
        return m_direction * left.version->compare(*right.version);
    case TagPolicy::Order::Alphabetical:
        return m_direction * (int(left.text > right.text) - int(left.text < right.text));
    case TagPolicy::Order::Numerical:
        return m_direction * (int(left.number > right.number) - int(left.number < right.number));
    case TagPolicy::Order::BuildDate:
    case TagPolicy::Order::Digest:
        break;
    }
    return 0;
}

bool TagOrder::usesDates() const {
    return m_filter.order() == TagPolicy::Order::BuildDate || (!isStated() && m_shape.hashLength > 0);
}

std::string TagOrder::rule() const {
    const bool ascending = m_direction > 0;
    switch (m_filter.order()) {
    case TagPolicy::Order::Semver:
        return ascending ? "the highest version" : "the lowest version";
    case TagPolicy::Order::BuildDate:
        return "the latest build";
    case TagPolicy::Order::Alphabetical:
        return ascending ? "the last in the alphabet" : "the first in the alphabet";
    case TagPolicy::Order::Numerical:
        return ascending ? "the highest number" : "the lowest number";
    case TagPolicy::Order::Digest:
        return "the latest digest of " + m_current;
    case TagPolicy::Order::Default:
        break;
    }
    if (m_current.empty())
        return "none, since the image has no tag";
    if (m_shape.floats())
        return "none, since " + m_current + " is no version";
    return (m_shape.numbers.empty() ? "the latest build like " : "the highest version like ") + m_current;
}

} // namespace slipway
