#include "yaml/parser.h"

#include "base/limits.h"
#include "base/text.h"

#include <yaml.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace slipway::yaml {
namespace {

std::string nameOf(const yaml_char_t* name) {
    return name ? reinterpret_cast<const char*>(name) : std::string();
}

Node::Style styleOf(yaml_scalar_style_t style) {
    switch (style) {
    case YAML_SINGLE_QUOTED_SCALAR_STYLE:
        return Node::Style::SingleQuoted;
    case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
        return Node::Style::DoubleQuoted;
    case YAML_LITERAL_SCALAR_STYLE:
        return Node::Style::Literal;
    case YAML_FOLDED_SCALAR_STYLE:
        return Node::Style::Folded;
    default:
        return Node::Style::Plain;
    }
}

bool isContinuationByte(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

std::size_t lineOfByte(std::string_view text, std::size_t offset) {
    const auto before = text.substr(0, offset);
    return static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
}

} // namespace

Parser::Parser(Document& document)
    : m_document(document), m_text(document.m_text),
      m_ascii(std::accumulate(m_text.begin(), m_text.end(), 0U,
                              [](unsigned bits, unsigned char c) { return bits | c; }) < 0x80U) {}

Status Parser::run() {
    SLIPWAY_CHECK(findConflictMarker());
    yaml_parser_t parser;
    if (yaml_parser_initialize(&parser) == 0)
        return fail("limit", "there is not enough memory to read the file", at(0, 0));
    const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> guard(&parser, yaml_parser_delete);
    yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(m_text.data()), m_text.size());
    for (bool more = true; more;) {
        yaml_event_t event;
        if (yaml_parser_parse(&parser, &event) == 0)
            return fail(syntaxError(parser));
        const Status taken = take(event);
        more = event.type != YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
        SLIPWAY_CHECK(taken);
    }
    return {};
}

Status Parser::take(const yaml_event_t& event) {
    switch (event.type) {
    case YAML_SCALAR_EVENT:
        addScalar(event);
        break;
    case YAML_ALIAS_EVENT:
        return addAlias(event);
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return open(event);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        close(event);
        break;
    case YAML_DOCUMENT_START_EVENT: {
        auto& parts = m_document.m_parts;
        const std::size_t begin = parts.empty() ? 0 : byteAt(event.start_mark.index);
        if (!parts.empty())
            parts.back().end = begin;
        parts.push_back({nullptr, begin, m_text.size()});
        m_anchors.clear();
        break;
    }
    default:
        break;
    }
    return {};
}

void Parser::addScalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    Node* node = newNode(event);
    node->style = styleOf(scalar.style);
    node->tagged = scalar.tag != nullptr;
    node->size = static_cast<std::uint32_t>(scalar.length);
    const std::string_view value(reinterpret_cast<const char*>(scalar.value), scalar.length);
    auto source = m_text.substr(node->begin, node->end - node->begin);
    if (node->style != Node::Style::Plain && !source.empty())
        source.remove_suffix(1);
    if (source.ends_with(value))
        node->data = source.data() + (source.size() - value.size());
    else
        node->data = std::memcpy(allocate(value.size()), value.data(), value.size());
    attach(node, {}, nameOf(scalar.anchor));
}

Status Parser::addAlias(const yaml_event_t& event) {
    const auto place = [&] { return at(event.start_mark.line, event.start_mark.column); };
    const std::string name = nameOf(event.data.alias.anchor);
    const auto found = m_anchors.find(name);
    if (found == m_anchors.end())
        return fail("invalid-yaml", "the alias *" + name + " has no finished anchor before it", place(),
                    "Define &" + name + " earlier in the same document.");
    const auto [target, extent] = found->second;
    m_expansion += extent.nodes;
    if (m_expansion > limits::aliasExpansion)
        return fail("limit", "aliases expand to more than " + counted(limits::aliasExpansion, "node"), place());
    if (m_open.size() + extent.depth > limits::nesting + 1)
        return fail("limit", "aliases nest deeper than " + counted(limits::nesting, "level"), place());
    Node* node = newNode(event);
    node->kind = Node::Kind::Alias;
    node->data = target;
    attach(node, extent, {});
    return {};
}

Status Parser::open(const yaml_event_t& event) {
    if (m_open.size() >= limits::nesting)
        return fail("limit", "the file nests deeper than " + counted(limits::nesting, "level"),
                    at(event.start_mark.line, event.start_mark.column));
    const bool map = event.type == YAML_MAPPING_START_EVENT;
    const bool flow = map ? event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                          : event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    Node* node = newNode(event);
    node->kind = map ? Node::Kind::Map : Node::Kind::List;
    node->style = flow ? Node::Style::Flow : Node::Style::Block;
    m_open.push_back({node,
                      m_children.size(),
                      nameOf(map ? event.data.mapping_start.anchor : event.data.sequence_start.anchor),
                      {}});
    m_anchors.erase(m_open.back().anchor);
    return {};
}

void Parser::close(const yaml_event_t& event) {
    const Open closed = std::move(m_open.back());
    m_open.pop_back();
    Node* node = closed.node;
    const auto children = std::span(m_children).subspan(closed.firstChild);
    auto* stored = static_cast<const Node**>(allocate(children.size_bytes()));
    std::copy(children.begin(), children.end(), stored);
    node->data = stored;
    node->size = static_cast<std::uint32_t>(children.size());
    // libyaml ends a block, and a pair in a flow list, at the next token: past comments that are not part of it.
    const bool bracketed = event.end_mark.index > event.start_mark.index && node->style == Node::Style::Flow;
    node->end = bracketed || children.empty() ? byteAt(event.end_mark.index) : children.back()->end;
    m_children.resize(closed.firstChild);
    if (isMap(node))
        checkKeys(node);
    attach(node, closed.extent, closed.anchor);
}

void Parser::attach(const Node* node, Extent extent, const std::string& anchor) {
    if (!anchor.empty())
        m_anchors[anchor] = {node, extent};
    if (m_open.empty()) {
        m_document.m_parts.back().root = node;
        return;
    }
    m_children.push_back(node);
    Extent& parent = m_open.back().extent;
    parent = {parent.nodes + extent.nodes, std::max(parent.depth, extent.depth + 1)};
}

void Parser::checkKeys(Node* map) {
    constexpr std::size_t fewChildren = 32;
    const auto children = map->children();
    std::unordered_map<std::string_view, bool> seen;
    std::size_t lastMergeKey = 0;
    for (std::size_t i = 0; i < children.size(); i += 2) {
        const Node* key = follow(children[i]);
        if (!isScalar(key))
            continue;
        if (key->style == Node::Style::Plain && key->scalar() == "<<") {
            map->hasMergeKey = true;
            lastMergeKey = i;
            continue;
        }
        bool repeated = children.size() > fewChildren && std::exchange(seen[key->scalar()], true);
        for (std::size_t j = 0; children.size() <= fewChildren && j < i; j += 2)
            repeated = repeated || text(follow(children[j])) == key->scalar();
        if (repeated)
            m_document.m_duplicates.push_back({map, children[i], children[i + 1]});
    }
    if (lastMergeKey == 0)
        return;
    // go-yaml 2, which kubectl uses, lets a merge overwrite the keys before it. The specification does not.
    const Node merge{.kind = Node::Kind::Map, .hasMergeKey = true, .size = 2, .data = &children[lastMergeKey]};
    seen.clear();
    for (const auto& entry : entries(&merge))
        seen[entry.name] = true;
    for (std::size_t i = 0; i < lastMergeKey; i += 2) {
        if (seen.contains(text(children[i])))
            m_document.m_duplicates.push_back({map, children[i], children[i + 1]});
    }
}

Node* Parser::newNode(const yaml_event_t& event) {
    return new (allocate(sizeof(Node)))
        Node{.inFlow = !m_open.empty() && m_open.back().node->style == Node::Style::Flow,
             .begin = byteAt(event.start_mark.index),
             .end = byteAt(event.end_mark.index),
             .line = static_cast<std::uint32_t>(event.start_mark.line + 1),
             .column = static_cast<std::uint32_t>(event.start_mark.column + 1),
             .document = &m_document};
}

void* Parser::allocate(std::size_t bytes) {
    constexpr std::size_t smallestBlock = 512;
    constexpr std::size_t largestBlock = 1U << 20U;
    bytes = (bytes + alignof(Node) - 1) / alignof(Node) * alignof(Node);
    if (bytes >= m_free.size()) {
        const std::size_t size = std::max(bytes, std::clamp(m_text.size(), smallestBlock, largestBlock));
        m_document.m_blocks.push_back(std::make_unique_for_overwrite<std::byte[]>(size));
        m_free = {m_document.m_blocks.back().get(), size};
    }
    return std::exchange(m_free, m_free.subspan(bytes)).data();
}

// libyaml counts characters. Its marks come nearly in order, so a cursor makes the conversion linear.
std::uint32_t Parser::byteAt(std::size_t characterIndex) {
    if (m_ascii)
        return static_cast<std::uint32_t>(std::min(characterIndex, m_text.size()));
    for (; m_cursorCharacter < characterIndex && m_cursorByte < m_text.size(); ++m_cursorCharacter) {
        while (++m_cursorByte < m_text.size() && isContinuationByte(m_text[m_cursorByte])) {
        }
    }
    for (; m_cursorCharacter > characterIndex; --m_cursorCharacter) {
        while (--m_cursorByte > 0 && isContinuationByte(m_text[m_cursorByte])) {
        }
    }
    return static_cast<std::uint32_t>(m_cursorByte);
}

Status Parser::findConflictMarker() const {
    constexpr std::string_view marker = "<<<<<<< ";
    for (auto start = m_text.find(marker); start != std::string_view::npos; start = m_text.find(marker, start + 1)) {
        if (start > 0 && m_text[start - 1] != '\n')
            continue;
        if (m_text.find("\n>>>>>>> ", start) == std::string_view::npos)
            break;
        return fail("merge-conflict", "the file has merge-conflict markers", at(lineOfByte(m_text, start), 0),
                    "Resolve the conflict and commit the result.");
    }
    return {};
}

Diagnostic Parser::syntaxError(const yaml_parser_t& parser) const {
    std::string message = std::string("invalid YAML: ") + (parser.problem ? parser.problem : "out of memory");
    if (parser.error == YAML_READER_ERROR)
        return {"invalid-yaml", message, at(lineOfByte(m_text, parser.problem_offset), 0),
                "Save the file as UTF-8, without control characters."};
    if (parser.context)
        message +=
            std::string(" ") + parser.context + " that starts on line " + std::to_string(parser.context_mark.line + 1);
    return {"invalid-yaml", message, at(parser.problem_mark.line, parser.problem_mark.column),
            "Mend the syntax, or list the file under ignore in .slipway.yaml."};
}

Location Parser::at(std::size_t line, std::size_t column) const {
    if (m_document.m_host || !m_document.m_stored)
        return m_document.m_origin;
    return {m_document.path(), static_cast<int>(line + 1), static_cast<int>(column + 1)};
}

} // namespace slipway::yaml
