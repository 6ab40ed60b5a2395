#pragma once

#include "yaml/tree_builder.h"

#include <optional>

namespace slipway::yaml {

/// The quick parser's place in a text, and the scalars that it reads there. A method that gives false has met something
/// that it leaves to libyaml.
class QuickScalars {
protected:
    static constexpr int partEnd = -1;

    explicit QuickScalars(Document& document);

    /// Whether the text has only characters that mean nothing special to any YAML version. Ask this first.
    bool hasOrdinaryCharacters();
    /// The text ends in a NUL, and holds no other.
    char peek(std::size_t ahead = 0) const { return m_text[m_at + ahead]; }
    bool isSeparator(std::size_t at) const { return m_text[at] == ' ' || m_text[at] == '\n' || m_text[at] == '\0'; }
    bool atDash() const { return peek() == '-' && isSeparator(m_at + 1); }
    bool atPartMarker() const;
    int column() const { return static_cast<int>(m_at - m_lineStart); }
    /// An empty place at the cursor.
    TreeBuilder::Place here();
    void skipSpaces();
    void passLineBreak();
    /// Passes spaces and a comment. True if the line has nothing more.
    bool finishLine();
    /// Goes to the next token and gives its column, or `partEnd`.
    int nextToken();

    /// Where the scalar at the cursor ends, if it can be a key: it stands on one line. Else the cursor.
    std::size_t endOnLine(bool inFlow) const;
    /// `indent` is the column of the block collection around the scalar.
    bool addPlain(std::size_t end, std::optional<int> indent);
    bool addQuoted();
    bool addBlockScalar(int indent);

    TreeBuilder m_tree;
    const char* m_text;
    std::size_t m_size;
    std::size_t m_at = 0;

private:
    std::size_t plainEnd(bool inFlow) const;
    bool takeEscape();
    /// Passes line breaks and the spaces after them, and gives their number.
    std::size_t passEmptyLines();
    void foldLines(std::size_t breaks);

    std::size_t m_line = 0;
    std::size_t m_lineStart = 0;
    bool m_ascii = true;
    /// How far the line's characters are counted, and how many bytes more than characters that gave.
    std::size_t m_counted = 0;
    std::size_t m_extraBytes = 0;
    std::string m_value;
};

} // namespace slipway::yaml
