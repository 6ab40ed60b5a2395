#include "yaml/scalar_layout.h"

#include "base/text.h"
#include "yaml/document.h"

#include <algorithm>
#include <charconv>

namespace slipway::yaml {
namespace {

struct Token {
    std::size_t sourceBytes = 1;
    std::size_t valueBytes = 1; ///< 0 for a blank.
};

Token escapeAt(std::string_view source) {
    const char letter = source.size() > 1 ? source[1] : ' ';
    if (isBlank(letter) || letter == 'n' || letter == 't' || letter == 'r')
        return {2, 0};
    const std::size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    unsigned code = letter == 'N' ? 0x85 : letter == '_' ? 0xa0 : letter == 'L' || letter == 'P' ? 0x2028 : '?';
    const auto hex = source.substr(2, digits);
    std::from_chars(hex.data(), hex.data() + hex.size(), code, 16);
    if (code < 0x80)
        return {2 + digits, isBlank(static_cast<char>(code)) ? 0U : 1U};
    return {2 + digits, code < 0x800 ? 2U : code < 0x10000 ? 3U : 4U};
}

Token tokenAt(std::string_view source, Node::Style style) {
    if (isBlank(source[0]))
        return {1, 0};
    if (source.starts_with("\u0085")) // a line break to YAML 1.1
        return {2, 0};
    if (style == Node::Style::SingleQuoted && source[0] == '\'')
        return {2, 1};
    return style == Node::Style::DoubleQuoted && source[0] == '\\' ? escapeAt(source) : Token();
}

} // namespace

std::size_t contentBegin(const Node* node) {
    const auto source = std::string_view(node->document->text()).substr(0, node->end);
    std::size_t at = node->begin;
    if (node->style == Node::Style::Raw)
        return at;
    while (at < source.size() && (source[at] == '&' || source[at] == '!')) {
        at = std::min(source.find_first_of(" \t\r\n", at), source.size());
        while (at < source.size() && (isBlank(source[at]) || source[at] == '#'))
            at = source[at] == '#' ? std::min(source.find_first_of("\r\n", at), source.size()) : at + 1;
    }
    return at;
}

ScalarLayout::ScalarLayout(const Node* scalar) : m_begin(contentBegin(scalar)) {
    const std::string_view value = scalar->scalar();
    if (scalar->style == Node::Style::Raw) {
        m_runs.push_back({0, value.size(), 0, value.size()});
        return;
    }
    auto source = std::string_view(scalar->document->text()).substr(0, scalar->end);
    std::size_t at = m_begin;
    if (scalar->style == Node::Style::SingleQuoted || scalar->style == Node::Style::DoubleQuoted) {
        ++at;
        source.remove_suffix(1);
    } else if (scalar->style != Node::Style::Plain) {
        at = source.find_first_of("\r\n", at);
    }
    for (std::size_t valueAt = 0; at < source.size();) {
        const Token token = tokenAt(source.substr(at), scalar->style);
        if (token.valueBytes > 0) {
            while (valueAt < value.size() && isBlank(value[valueAt]))
                ++valueAt;
            const Run run{valueAt, valueAt + token.valueBytes, at, at + token.sourceBytes};
            Run* last = m_runs.empty() ? nullptr : &m_runs.back();
            if (last && last->isVerbatim() && token.sourceBytes == 1 && last->valueEnd == valueAt &&
                last->sourceEnd == at)
                *last = {last->valueBegin, run.valueEnd, last->sourceBegin, run.sourceEnd};
            else
                m_runs.push_back(run);
            valueAt = run.valueEnd;
        }
        at += token.sourceBytes;
    }
}

std::vector<ScalarLayout::Run>::const_iterator ScalarLayout::firstEndingAfter(std::size_t valueOffset) const {
    return std::partition_point(m_runs.begin(), m_runs.end(),
                                [&](const Run& run) { return run.valueEnd <= valueOffset; });
}

std::optional<std::size_t> ScalarLayout::startOf(std::size_t valueOffset) const {
    const auto run = firstEndingAfter(valueOffset);
    if (run == m_runs.end() || valueOffset < run->valueBegin || (valueOffset > run->valueBegin && !run->isVerbatim()))
        return std::nullopt;
    return run->sourceBegin + (valueOffset - run->valueBegin);
}

std::optional<std::size_t> ScalarLayout::endBefore(std::size_t valueOffset) const {
    const auto run = valueOffset == 0 ? m_runs.end() : firstEndingAfter(valueOffset - 1);
    if (run == m_runs.end() || valueOffset <= run->valueBegin || (valueOffset < run->valueEnd && !run->isVerbatim()))
        return std::nullopt;
    return run->sourceEnd - (run->valueEnd - valueOffset);
}

std::size_t ScalarLayout::sourceOffset(std::size_t valueOffset) const {
    const auto run = firstEndingAfter(valueOffset);
    return run == m_runs.end() ? m_begin : startOf(valueOffset).value_or(run->sourceBegin);
}

} // namespace slipway::yaml
