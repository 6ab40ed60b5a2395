#include "yaml/quick_scalars.h"

#include "base/text.h"

#include <QString>

#include <algorithm>
#include <array>
#include <cstring>

namespace slipway::yaml {
namespace {

using CharacterSet = std::array<bool, 256>;

constexpr CharacterSet setOf(std::string_view members) {
    CharacterSet set{true}; // the NUL at the end of the text
    for (const char member : members)
        set[static_cast<unsigned char>(member)] = true;
    return set;
}

bool isIn(const CharacterSet& set, char c) {
    return set[static_cast<unsigned char>(c)];
}

constexpr CharacterSet indicators = setOf("?:,[]{}#&*!|>'\"%@` \n");
constexpr CharacterSet blockStops = setOf(":#\n");
constexpr CharacterSet flowStops = setOf(":#\n,[]{}?");

bool isOrdinaryUnicode(std::string_view text) {
    const QByteArrayView bytes(text.data(), static_cast<qsizetype>(text.size()));
    // Qt decodes what is no UTF-8 as U+FFFD, and drops a leading byte-order mark.
    const QString decoded = QString::fromUtf8(bytes);
    return !text.starts_with("\ufeff") && std::none_of(decoded.begin(), decoded.end(), [](QChar character) {
        const char16_t c = character.unicode();
        return (c >= 0x80 && c < 0xa0) || c == 0x2028 || c == 0x2029 || c == 0xfeff || c >= 0xfffd;
    });
}

} // namespace

QuickScalars::QuickScalars(Document& document)
    : m_tree(document), m_text(document.text().c_str()), m_size(document.text().size()) {}

bool QuickScalars::hasOrdinaryCharacters() {
    unsigned char controls = 0;
    unsigned char bits = 0;
    const auto note = [&](unsigned char c) {
        controls |= static_cast<unsigned char>(c < ' ') & static_cast<unsigned char>(c != '\n');
        controls |= static_cast<unsigned char>(c == 0x7f);
        bits |= c;
    };
    constexpr std::size_t stride = 64; // compilers turn a loop of fixed length into vector instructions
    std::size_t at = 0;
    for (; at + stride <= m_size; at += stride)
        for (std::size_t i = 0; i < stride; ++i)
            note(static_cast<unsigned char>(m_text[at + i]));
    for (; at < m_size; ++at)
        note(static_cast<unsigned char>(m_text[at]));
    m_ascii = bits < 0x80;
    const std::string_view text(m_text, m_size);
    return controls == 0 && !contains(text, "<<<<<<< ") && (m_ascii || isOrdinaryUnicode(text));
}

bool QuickScalars::atPartMarker() const {
    return m_at == m_lineStart && (peek() == '-' || peek() == '.') && peek(1) == peek() && peek(2) == peek() &&
           isSeparator(m_at + 3);
}

TreeBuilder::Place QuickScalars::here() {
    if (m_ascii)
        return {m_at, m_at, m_line, m_at - m_lineStart};
    if (m_counted <= m_lineStart) {
        m_counted = m_lineStart;
        m_extraBytes = 0;
    }
    for (; m_counted < m_at; ++m_counted)
        m_extraBytes += isContinuationByte(m_text[m_counted]) ? 1 : 0;
    return {m_at, m_at, m_line, m_at - m_lineStart - m_extraBytes};
}

void QuickScalars::skipSpaces() {
    std::size_t at = m_at;
    while (m_text[at] == ' ')
        ++at;
    m_at = at;
}

void QuickScalars::passLineBreak() {
    m_lineStart = ++m_at;
    ++m_line;
}

bool QuickScalars::finishLine() {
    skipSpaces();
    if (peek() == '#' && (m_at == m_lineStart || m_text[m_at - 1] == ' '))
        m_at += std::strcspn(m_text + m_at, "\n");
    return peek() == '\n' || peek() == '\0';
}

int QuickScalars::nextToken() {
    while (finishLine() && peek() == '\n')
        passLineBreak();
    return peek() == '\0' || atPartMarker() ? partEnd : column();
}

std::size_t QuickScalars::plainEnd(bool inFlow) const {
    const CharacterSet& stops = inFlow ? flowStops : blockStops;
    std::size_t at = m_at;
    for (;; ++at) {
        while (!isIn(stops, m_text[at]))
            ++at;
        const bool isText = m_text[at] == '#' ? m_text[at - 1] != ' '
                                              : m_text[at] == ':' && !isSeparator(at + 1) &&
                                                    !(inFlow && isIn(flowStops, m_text[at + 1]));
        if (!isText)
            break;
    }
    while (at > m_at && m_text[at - 1] == ' ')
        --at;
    return at;
}

std::size_t QuickScalars::endOnLine(bool inFlow) const {
    const char first = peek();
    if (first != '"' && first != '\'')
        return isIn(indicators, first) || atDash() ? m_at : plainEnd(inFlow);
    for (std::size_t at = m_at + 1; m_text[at] != '\n' && m_text[at] != '\0'; ++at) {
        const bool escapes = first == '"' ? m_text[at] == '\\' : m_text[at] == first && m_text[at + 1] == first;
        if (!escapes && m_text[at] == first)
            return at + 1;
        at += escapes && !isSeparator(at + 1) ? 1 : 0;
    }
    return m_at;
}

std::size_t QuickScalars::passEmptyLines() {
    std::size_t breaks = 0;
    for (skipSpaces(); peek() == '\n'; skipSpaces(), ++breaks)
        passLineBreak();
    return breaks;
}

void QuickScalars::foldLines(std::size_t breaks) {
    m_value.append(std::max<std::size_t>(breaks - 1, 1), breaks == 1 ? ' ' : '\n');
}

bool QuickScalars::addPlain(std::size_t end, std::optional<int> indent) {
    auto place = here();
    std::string_view value(m_text + m_at, end - m_at);
    place.end = m_at = end;
    for (bool folded = false; indent; folded = true) {
        const std::size_t breaks = passEmptyLines();
        if (breaks == 0 && !finishLine())
            return false;
        if (breaks == 0 || column() <= *indent || peek() == '#' || peek() == '\0' || atPartMarker())
            break;
        if (!folded)
            m_value = value;
        foldLines(breaks);
        place.end = plainEnd(false);
        if (place.end == m_at)
            return false;
        value = m_value.append(m_text + m_at, place.end - m_at);
        m_at = place.end;
    }
    m_tree.addScalar(place, Node::Style::Plain, value);
    return true;
}

bool QuickScalars::takeEscape() {
    constexpr std::string_view escapes = "ntr\"\\/ ";
    constexpr std::string_view meanings = "\n\t\r\"\\/ ";
    ++m_at;
    if (peek() == '\n') {
        m_value.append(passEmptyLines() - 1, '\n');
        return !atPartMarker();
    }
    const auto known = escapes.find(peek());
    if (known == std::string_view::npos)
        return false;
    m_value += meanings[known];
    ++m_at;
    return true;
}

bool QuickScalars::addQuoted() {
    auto place = here();
    const char quote = m_text[m_at++];
    m_value.clear();
    while (true) {
        const std::string_view run(m_text + m_at, std::strcspn(m_text + m_at, quote == '"' ? "\"\\\n" : "'\n"));
        m_at += run.size();
        m_value += peek() == '\n' ? run.substr(0, run.find_last_not_of(' ') + 1) : run;
        if (peek() == '\n') {
            foldLines(passEmptyLines());
            if (atPartMarker())
                return false;
        } else if (peek() == '\'' && peek(1) == '\'') {
            m_value += quote;
            m_at += 2;
        } else if (peek() == quote) {
            break;
        } else if (peek() == '\0' || !takeEscape()) {
            return false;
        }
    }
    place.end = ++m_at;
    m_tree.addScalar(place, quote == '"' ? Node::Style::DoubleQuoted : Node::Style::SingleQuoted, m_value);
    return true;
}

bool QuickScalars::addBlockScalar(int indent) {
    auto place = here();
    const bool folds = m_text[m_at++] == '>';
    const char chomping = peek() == '-' || peek() == '+' ? m_text[m_at++] : ' ';
    if (!finishLine() || peek() == '\0')
        return false;
    passLineBreak();
    skipSpaces();
    const int depth = column();
    if (depth <= indent || isSeparator(m_at))
        return false;
    m_value.clear();
    std::size_t breaks = 0;
    for (bool lastIsIndented = true; column() == depth && peek() != '\0';) {
        const bool isIndented = peek() == ' ';
        if (folds && !isIndented && !lastIsIndented)
            foldLines(breaks);
        else
            m_value.append(breaks, '\n');
        lastIsIndented = isIndented;
        const std::size_t length = std::strcspn(m_text + m_at, "\n");
        m_value.append(m_text + m_at, length);
        place.end = m_at += length;
        for (breaks = 0; peek() == '\n'; ++breaks) {
            passLineBreak();
            place.end = m_at;
            while (peek() == ' ' && column() < depth)
                ++m_at;
        }
    }
    m_value.append(chomping == '+' ? breaks : chomping == '-' ? 0 : std::min<std::size_t>(breaks, 1), '\n');
    m_tree.addScalar(place, folds ? Node::Style::Folded : Node::Style::Literal, m_value);
    return true;
}

} // namespace slipway::yaml
