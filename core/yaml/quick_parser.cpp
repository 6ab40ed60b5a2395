#include "yaml/quick_parser.h"

#include "yaml/quick_scalars.h"

namespace slipway::yaml {
namespace {

/// Each method starts at a token. Those of the block style leave the cursor where the next line's token can be found.
class QuickParser : QuickScalars {
public:
    explicit QuickParser(Document& document) : QuickScalars(document) {}

    bool run() {
        if (!hasOrdinaryCharacters())
            return false;
        for (bool isFirst = true; nextToken() != partEnd || peek() != '\0'; isFirst = false) {
            m_tree.startPart(m_at);
            if (atPartMarker() && peek() == '-') {
                m_at += 3;
                if (!finishLine())
                    return false;
            } else if (!isFirst || atPartMarker()) {
                return false;
            }
            if (!addRoot())
                return false;
        }
        return true;
    }

private:
    bool addRoot() {
        if (nextToken() != partEnd)
            return (atDash() ? addList() : addMap()) && nextToken() == partEnd;
        addEmpty(here());
        return column() == 0;
    }

    void addEmpty(const TreeBuilder::Place& place) { m_tree.addScalar(place, Node::Style::Plain, ""); }
    bool open(Node::Kind kind, Node::Style style) { return m_tree.open(here(), kind, style).has_value(); }
    bool atQuote() const { return peek() == '"' || peek() == '\''; }

    /// Whether the scalar that ends there has a colon after it. YAML limits a key to 1024 characters.
    bool isKey(std::size_t end) const {
        constexpr std::size_t longestKey = 1000;
        return end > m_at && end - m_at < longestKey && m_text[end] == ':' && isSeparator(end + 1);
    }

    bool addKey(bool inFlow) {
        const std::size_t end = endOnLine(inFlow);
        if (!isKey(end) || !(atQuote() ? addQuoted() : addPlain(end, std::nullopt)))
            return false;
        ++m_at;
        return true;
    }

    bool addMap() {
        const int indent = column();
        if (!open(Node::Kind::Map, Node::Style::Block))
            return false;
        do {
            if (!addKey(false))
                return false;
            const auto afterColon = here();
            if (!finishLine()) {
                if (!addLeaf(indent))
                    return false;
            } else if (const int next = nextToken(); next < indent || (next == indent && !atDash())) {
                addEmpty(afterColon);
            } else if (!addAny(indent)) {
                return false;
            }
        } while (nextToken() == indent);
        m_tree.close(m_at, false);
        return nextToken() < indent;
    }

    bool addList() {
        const int indent = column();
        if (!open(Node::Kind::List, Node::Style::Block))
            return false;
        do {
            ++m_at;
            const auto afterDash = here();
            if (nextToken() <= indent)
                addEmpty(afterDash);
            else if (!addAny(indent))
                return false;
        } while (nextToken() == indent && atDash());
        m_tree.close(m_at, false);
        return nextToken() <= indent;
    }

    bool addAny(int indent) { return atDash() ? addList() : isKey(endOnLine(false)) ? addMap() : addLeaf(indent); }

    bool addLeaf(int indent) {
        if (peek() == '|' || peek() == '>')
            return addBlockScalar(indent);
        if (atQuote() || peek() == '[' || peek() == '{')
            return (atQuote() ? addQuoted() : addFlow()) && finishLine();
        const std::size_t end = endOnLine(false);
        return end > m_at && addPlain(end, indent);
    }

    bool addFlow() {
        const bool isMap = peek() == '{';
        if (!open(isMap ? Node::Kind::Map : Node::Kind::List, Node::Style::Flow))
            return false;
        ++m_at;
        const char closer = isMap ? '}' : ']';
        for (skipSpaces(); peek() != closer; skipSpaces()) {
            if ((isMap && !addKey(true)) || !addFlowValue())
                return false;
            skipSpaces();
            if (peek() != ',' && peek() != closer)
                return false;
            m_at += peek() == ',' ? 1 : 0;
        }
        m_tree.close(++m_at, true);
        return true;
    }

    bool addFlowValue() {
        skipSpaces();
        if (peek() == '[' || peek() == '{')
            return addFlow();
        const std::size_t end = endOnLine(true);
        return end > m_at && (atQuote() ? addQuoted() : addPlain(end, std::nullopt));
    }
};

} // namespace

bool parseQuickly(Document& document) {
    return QuickParser(document).run();
}

} // namespace slipway::yaml
