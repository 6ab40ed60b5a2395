#include "patch/fragment.h"

#include "base/text.h"
#include "patch/scalar_edit.h"
#include "patch/source_text.h"
#include "yaml/scalar_layout.h"

#include <algorithm>
#include <optional>

namespace slipway {
namespace {

struct Samples {
    std::optional<std::size_t> indent;
    std::optional<std::size_t> listIndent;
    std::optional<std::size_t> dashWidth;
};

void sample(const yaml::Node* node, const SourceText& source, Samples& found) {
    const auto children = node->children();
    const auto isBlock = [](const yaml::Node* n) { return n->style == yaml::Node::Style::Block; };
    for (std::size_t i = 0; i < children.size() && !(found.indent && found.dashWidth); ++i) {
        const yaml::Node* child = children[i];
        if (!isBlock(child))
            continue;
        if (yaml::isMap(node) && i % 2 == 1) {
            const std::size_t keyColumn = source.column(children[i - 1]->begin);
            const yaml::Node* first = child->children().front();
            const std::size_t column = source.column(yaml::isMap(child) ? first->begin : yaml::contentBegin(child));
            if (yaml::isMap(child) && !found.indent && column > keyColumn)
                found.indent = column - keyColumn;
            if (yaml::isList(child) && !found.dashWidth && column >= keyColumn) {
                found.listIndent = column - keyColumn;
                found.dashWidth =
                    source.startsLine(first->begin) ? 2 : std::max(source.column(first->begin), column + 2) - column;
            }
        }
        sample(child, source, found);
    }
}

std::string scalarText(const Fragment& value, bool inFlow, const Manner& manner) {
    if (value.kind == Fragment::Kind::Embedded)
        return yaml::quoted(inlineText(value.children.front(), manner));
    const bool plain = !manner.json && isSafePlain(value.text, inFlow) && !(inFlow && contains(value.text, ":"));
    return plain || value.kind == Fragment::Kind::Verbatim ? value.text : yaml::quoted(value.text);
}

} // namespace

Fragment Fragment::map(std::initializer_list<std::pair<std::string, Fragment>> entries) {
    Fragment made;
    for (const auto& [key, value] : entries) {
        made.keys.push_back(key);
        made.children.push_back(value);
    }
    return made;
}

Fragment Fragment::nested(std::span<const std::string> keys, Fragment value) {
    return keys.empty() ? std::move(value) : map({{keys.front(), nested(keys.subspan(1), std::move(value))}});
}

bool Fragment::operator==(const Fragment& other) const {
    return kind == other.kind && text == other.text && keys == other.keys && children == other.children;
}

std::string_view Fragment::name() const {
    const auto key = std::find(keys.begin(), keys.end(), "name");
    return key == keys.end() ? std::string_view() : children[static_cast<std::size_t>(key - keys.begin())].text;
}

bool Fragment::isSameItemAs(const Fragment& other) const {
    if (!name().empty())
        return name() == other.name();
    const bool patches = keys == other.keys && keys.size() == 2 && children[1].kind == Kind::Embedded &&
                         other.children[1].kind == Kind::Embedded;
    return patches
               ? children[0] == other.children[0] && children[1].children[0].kind == other.children[1].children[0].kind
               : *this == other;
}

bool Fragment::merge(const Fragment& other) {
    if (kind == Kind::Embedded && other.kind == kind)
        return children.front().merge(other.children.front());
    if (kind != other.kind || !isCollection())
        return *this == other;
    for (std::size_t i = 0; i < other.children.size(); ++i) {
        const Fragment& added = other.children[i];
        const auto isSameItem = [&](const Fragment& item) { return item.isSameItemAs(added); };
        const auto match = kind == Kind::Map
                               ? children.begin() + (std::find(keys.begin(), keys.end(), other.keys[i]) - keys.begin())
                               : std::find_if(children.begin(), children.end(), isSameItem);
        if (match != children.end()) {
            if (!match->merge(added))
                return false;
            continue;
        }
        children.push_back(added);
        if (kind == Kind::Map)
            keys.push_back(other.keys[i]);
    }
    return true;
}

Manner Manner::of(const yaml::Document& document) {
    Samples found;
    for (const auto& part : document.parts())
        sample(part.root, SourceText(document.text()), found);
    const yaml::Node* root = document.root();
    const yaml::Node* first = root && yaml::isList(root) && root->size > 0 ? root->children().front() : root;
    const bool quotedKeys =
        yaml::isMap(first) && first->size > 0 && first->children().front()->style == yaml::Node::Style::DoubleQuoted;
    return {found.indent.value_or(found.listIndent.value_or(0) > 0 ? *found.listIndent : 2),
            found.listIndent.value_or(0), found.dashWidth.value_or(2),
            quotedKeys && root->style == yaml::Node::Style::Flow};
}

std::string keyText(const std::string& key, const Manner& manner) {
    return scalarText(Fragment::string(key), true, manner);
}

std::string inlineText(const Fragment& value, const Manner& manner) {
    if (!value.isCollection())
        return scalarText(value, true, manner);
    const bool isMap = value.kind == Fragment::Kind::Map;
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < value.children.size(); ++i)
        parts.push_back((isMap ? keyText(value.keys[i], manner) + ": " : "") + inlineText(value.children[i], manner));
    return (isMap ? '{' : '[') + join(parts, ", ") + (isMap ? '}' : ']');
}

std::string blockText(const Fragment& collection, std::size_t column, const Manner& manner) {
    const bool isMap = collection.kind == Fragment::Kind::Map;
    std::string text;
    for (std::size_t i = 0; i < collection.children.size(); ++i) {
        const Fragment& child = collection.children[i];
        text += std::string(column, ' ') + (isMap ? keyText(collection.keys[i], manner) + ':' : "-");
        const std::string gap(isMap ? 1 : manner.dashWidth - 1, ' ');
        if (child.kind == Fragment::Kind::Embedded)
            text += gap + "|-\n" + blockText(child.children.front(), column + manner.indent, manner);
        else if (!child.isCollection())
            text += gap + scalarText(child, false, manner) + '\n';
        else if (child.children.empty())
            text += gap + inlineText(child, manner) + '\n';
        else if (isMap)
            text += '\n' + blockText(child,
                                     column + (child.kind == Fragment::Kind::Map ? manner.indent : manner.listIndent),
                                     manner);
        else
            text += blockText(child, column + manner.dashWidth, manner).substr(column + 1);
    }
    return text;
}

} // namespace slipway
