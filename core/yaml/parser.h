#pragma once

#include "yaml/document.h"

#include <unordered_map>

struct yaml_event_s;
struct yaml_parser_s;

namespace slipway::yaml {

/// Builds a document's nodes from libyaml's events, within the limits.
class Parser {
public:
    explicit Parser(Document& document);
    Status run();

private:
    /// A node's size and depth with its aliases expanded.
    struct Extent {
        std::size_t nodes = 1;
        std::size_t depth = 1;
    };
    struct Open {
        Node* node;
        std::size_t firstChild;
        std::string anchor;
        Extent extent;
    };

    Status take(const yaml_event_s& event);
    void addScalar(const yaml_event_s& event);
    Status addAlias(const yaml_event_s& event);
    Status open(const yaml_event_s& event);
    void close(const yaml_event_s& event);
    void attach(const Node* node, Extent extent, const std::string& anchor);
    void checkKeys(Node* map);
    Node* newNode(const yaml_event_s& event);
    void* allocate(std::size_t bytes);
    std::uint32_t byteAt(std::size_t characterIndex);
    Status findConflictMarker() const;
    Diagnostic syntaxError(const yaml_parser_s& parser) const;
    Location at(std::size_t line, std::size_t column) const;

    Document& m_document;
    std::string_view m_text;
    bool m_ascii;
    std::size_t m_cursorCharacter = 0;
    std::size_t m_cursorByte = 0;
    std::span<std::byte> m_free;
    std::vector<Open> m_open;
    std::vector<const Node*> m_children;
    std::unordered_map<std::string, std::pair<const Node*, Extent>> m_anchors;
    std::size_t m_expansion = 0;
};

} // namespace slipway::yaml
