#pragma once

#include "image/ranking.h"
#include "image/tag_filter.h"
#include "image/tag_shape.h"

namespace slipway {

/// One tag, with all that an order may look at.
struct JudgedTag {
    std::string tag;
    std::string objection;   ///< Empty if it is eligible.
    bool comparable = false; ///< The order has a place for it.
    TagShape shape;
    std::string text; ///< What the policy extracts.
    std::optional<SemVersion> version;
    double number = 0;
    std::optional<Timestamp> built;
    Timestamp sortDate = 0; ///< `built`, or what stands in for it.
};

/// What one policy makes of the tags, seen from the one that a container runs.
class TagOrder {
public:
    TagOrder(TagFilter filter, bool lowestFirst, std::string current, const std::vector<std::string>& tags);

    JudgedTag judge(const std::string& tag, const TagDates& dates) const;
    /// For comparable tags. Positive if `left` is the newer one, and zero if only dates can tell.
    int compareNames(const JudgedTag& left, const JudgedTag& right) const;
    /// Whether dates decide where names do not.
    bool usesDates() const;
    /// Whether the user or a controller's configuration chose the order.
    bool isStated() const { return m_filter.order() != TagPolicy::Order::Default; }
    const TagShape& currentShape() const { return m_shape; }
    std::string rule() const;

private:
    std::string familyObjection(const TagShape& shape) const;

    TagFilter m_filter;
    int m_direction = 1;
    std::string m_current;
    TagShape m_shape;
};

} // namespace slipway
