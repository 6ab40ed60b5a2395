#pragma once

#include "base/result.h"
#include "yaml/encoding.h"
#include "yaml/node.h"

#include <memory>

namespace slipway::yaml {

using DocumentPtr = std::shared_ptr<const Document>;

/// A parsed file: all of its YAML documents, with the span of every node. Immutable.
class Document {
public:
    /// One YAML document of the file, and its bytes with any directives.
    struct Part {
        const Node* root;
        std::size_t begin;
        std::size_t end;
    };

    /// A key that a map gives twice, or that a later `<<` gives again; parsers disagree on which one counts.
    struct Duplicate {
        const Node* map;
        const Node* key;
        const Node* value;
    };

    /// A text that has no nodes yet.
    Document(Location origin, std::string text, Encoding encoding = Encoding::Utf8)
        : m_origin(std::move(origin)), m_text(std::move(text)), m_encoding(encoding) {}

    static Result<DocumentPtr> parse(std::string path, std::string bytes);
    /// The YAML or JSON inside a scalar, which has to outlive the result.
    static Result<DocumentPtr> parseEmbedded(const Node* host);
    /// What a program printed. It is in no file, and its nodes are reported at `origin`.
    static Result<DocumentPtr> parseOutput(std::string bytes, Location origin);
    /// Any text file, as one raw scalar.
    static Result<DocumentPtr> ofText(std::string path, std::string bytes);

    const std::string& path() const { return m_origin.file; }
    /// UTF-8, without a byte-order mark.
    const std::string& text() const { return m_text; }
    Encoding encoding() const { return m_encoding; }
    const std::vector<Part>& parts() const { return m_parts; }
    /// The first document that is not empty.
    const Node* root() const;
    const std::vector<Duplicate>& duplicates() const { return m_duplicates; }
    const Node* host() const { return m_host; }
    /// Whether the text is in a file of the repository, and so can be edited.
    bool isStored() const { return m_stored; }
    const Location& origin() const { return m_origin; }

private:
    friend class TreeBuilder;
    static Result<DocumentPtr> parsed(std::shared_ptr<Document> document);

    Location m_origin;
    std::string m_text;
    Encoding m_encoding;
    const Node* m_host = nullptr;
    bool m_stored = true;
    std::vector<Part> m_parts;
    std::vector<Duplicate> m_duplicates;
    std::vector<std::unique_ptr<std::byte[]>> m_blocks;
};

/// Where a node stands in its file. `valueOffset` points further into a scalar of many lines.
Location locate(const Node* node, std::size_t valueOffset = 0);

/// The way from a document's root down to a node, as the file spells it.
struct Ancestry {
    std::size_t part = 0;
    std::vector<const Node*> parents;
    Path path;
};
Ancestry ancestryOf(const Node* node);

/// The comment after a scalar on its line, without the `#`.
std::string_view trailingComment(const Node* scalar);

} // namespace slipway::yaml
