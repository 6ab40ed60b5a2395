#pragma once

#include "yaml/node.h"

#include <optional>

namespace slipway::yaml {

/// Where a node's content starts: past its anchor, its tag and any comments between them.
std::size_t contentBegin(const Node* node);

/// Which bytes of the file each character of a scalar's value came from. Folding and indentation only ever touch
/// blanks, so the other characters of the value and of the source pair up in order.
class ScalarLayout {
public:
    explicit ScalarLayout(const Node* scalar);

    /// Where the character at `valueOffset` starts, if it is no blank.
    std::optional<std::size_t> startOf(std::size_t valueOffset) const;
    /// Where the character just before `valueOffset` ends, if it is no blank.
    std::optional<std::size_t> endBefore(std::size_t valueOffset) const;
    /// Where the first character from `valueOffset` on that is no blank starts.
    std::size_t sourceOffset(std::size_t valueOffset) const;

private:
    /// Characters that follow each other in both, or one escape sequence.
    struct Run {
        std::size_t valueBegin;
        std::size_t valueEnd;
        std::size_t sourceBegin;
        std::size_t sourceEnd;

        bool isVerbatim() const { return valueEnd - valueBegin == sourceEnd - sourceBegin; }
    };

    std::vector<Run>::const_iterator firstEndingAfter(std::size_t valueOffset) const;

    std::vector<Run> m_runs;
    std::size_t m_begin;
};

} // namespace slipway::yaml
