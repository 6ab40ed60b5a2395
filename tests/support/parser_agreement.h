#pragma once

#include "yaml/full_parser.h"
#include "yaml/quick_parser.h"

#include <algorithm>

namespace slipway::test {

enum class QuickParse { LeftToLibyaml, Agrees, Differs };

inline bool sameNodes(const yaml::Node* a, const yaml::Node* b) {
    const auto facts = [](const yaml::Node* n) {
        return std::tuple(n->kind, n->style, n->tagged, n->inFlow, n->hasMergeKey, n->begin, n->end, n->line, n->column,
                          yaml::text(n));
    };
    return facts(a) == facts(b) && std::equal(a->children().begin(), a->children().end(), b->children().begin(),
                                              b->children().end(), sameNodes);
}

/// Holds the quick parser against libyaml on one text.
inline QuickParse compareParsers(const std::string& text) {
    yaml::Document quick({"a.yaml"}, text);
    yaml::Document full({"a.yaml"}, text);
    if (!yaml::parseQuickly(quick))
        return QuickParse::LeftToLibyaml;
    const auto samePart = [](const yaml::Document::Part& a, const yaml::Document::Part& b) {
        return a.begin == b.begin && a.end == b.end && sameNodes(a.root, b.root);
    };
    const bool agrees = yaml::parseFully(full) && std::equal(quick.parts().begin(), quick.parts().end(),
                                                             full.parts().begin(), full.parts().end(), samePart);
    return agrees ? QuickParse::Agrees : QuickParse::Differs;
}

} // namespace slipway::test
