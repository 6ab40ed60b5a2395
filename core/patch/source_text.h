#pragma once

#include <string>
#include <string_view>

namespace slipway {

/// The lines of a text, found from any offset in it.
class SourceText {
public:
    explicit SourceText(std::string_view text) : m_text(text) {}

    std::size_t lineBegin(std::size_t offset) const { return offset == 0 ? 0 : m_text.rfind('\n', offset - 1) + 1; }
    /// Before the line's CR and LF.
    std::size_t lineEnd(std::size_t offset) const {
        return std::min(m_text.find_first_of("\r\n", offset), m_text.size());
    }
    std::size_t nextLine(std::size_t offset) const {
        return std::min(m_text.find('\n', offset), m_text.size() - 1) + 1;
    }
    std::size_t column(std::size_t offset) const { return offset - lineBegin(offset); }
    /// What stands before `offset` on its line.
    std::string_view lead(std::size_t offset) const { return m_text.substr(lineBegin(offset), column(offset)); }
    bool startsLine(std::size_t offset) const {
        return lead(offset).find_first_not_of(" \t") == std::string_view::npos;
    }

    /// The line end that this line has, or the one before it.
    std::string lineBreakNear(std::size_t offset) const {
        const std::size_t next = m_text.find('\n', offset);
        const std::size_t feed = next == std::string_view::npos ? m_text.rfind('\n') : next;
        return feed != std::string_view::npos && feed > 0 && m_text[feed - 1] == '\r' ? "\r\n" : "\n";
    }

private:
    std::string_view m_text;
};

} // namespace slipway
