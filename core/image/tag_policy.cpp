#include "image/tag_policy.h"

#include "base/text.h"
#include "image/tag_filter.h"

namespace slipway {
namespace {

std::string orderName(TagPolicy::Order order) {
    switch (order) {
    case TagPolicy::Order::Semver:
        return "semver";
    case TagPolicy::Order::BuildDate:
        return "newest build";
    case TagPolicy::Order::Alphabetical:
        return "alphabetical";
    case TagPolicy::Order::Numerical:
        return "numerical";
    case TagPolicy::Order::Digest:
        return "digest";
    case TagPolicy::Order::Default:
        break;
    }
    return {};
}

} // namespace

std::string TagPolicy::text() const {
    std::vector<std::string> parts;
    if (!pattern.empty())
        parts.push_back(contains(pattern, ":") ? pattern : "glob:" + pattern);
    if (order != Order::Default && !(order == Order::Semver && pattern.starts_with("semver:")))
        parts.push_back(orderName(order) + (lowestFirst ? " descending" : ""));
    if (!filter.empty())
        parts.push_back("filter " + filter + (extract.empty() ? "" : " by " + extract));
    if (!ignored.empty())
        parts.push_back("ignoring " + join(ignored, " "));
    return printable(join(parts, ", "));
}

Status TagPolicy::validate() const {
    SLIPWAY_CHECK(TagFilter::compile(*this));
    return {};
}

bool TagPolicy::allows(const std::string& tag) const {
    if (!isStated())
        return true;
    const auto compiled = TagFilter::compile(*this);
    return compiled && compiled->objection(tag).empty();
}

} // namespace slipway
