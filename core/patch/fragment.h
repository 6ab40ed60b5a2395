#pragma once

#include "yaml/document.h"

namespace slipway {

/// A value to add to a file, before it has that file's style.
struct Fragment {
    enum class Kind {
        Text,
        Verbatim, ///< `true` or `null`, which are meant as what YAML takes them for.
        Map,
        List,
        Embedded, ///< Its one child, as YAML inside a string.
    };

    Kind kind = Kind::Map;
    std::string text;
    std::vector<std::string> keys; ///< A map has one for each child.
    std::vector<Fragment> children;

    static Fragment string(std::string_view value) { return {Kind::Text, std::string(value)}; }
    static Fragment verbatim(std::string_view value) { return {Kind::Verbatim, std::string(value)}; }
    static Fragment list(std::vector<Fragment> items) { return {Kind::List, {}, {}, std::move(items)}; }
    static Fragment embedded(Fragment inner) { return {Kind::Embedded, {}, {}, {std::move(inner)}}; }
    static Fragment map(std::initializer_list<std::pair<std::string, Fragment>> entries);
    /// `value`, below maps with these keys.
    static Fragment nested(std::span<const std::string> keys, Fragment value);

    bool isCollection() const { return kind == Kind::Map || kind == Kind::List; }
    /// The `name` by which a list's item is matched with another; empty if it has none.
    std::string_view name() const;
    /// Whether two items of a list have one name, or are patches of one kind for one target.
    bool isSameItemAs(const Fragment& other) const;
    /// Maps merge by key, and lists by their items' names. False if the two give one key different values.
    bool merge(const Fragment& other);

    bool operator==(const Fragment& other) const;
};

/// How a file lays out what it holds.
struct Manner {
    std::size_t indent = 2;
    std::size_t listIndent = 0; ///< From a key to its list's dashes.
    std::size_t dashWidth = 2;  ///< From a dash to its item.
    bool json = false;

    static Manner of(const yaml::Document& document);
};

/// A collection in block style. Every line starts at `column` and ends with LF.
std::string blockText(const Fragment& collection, std::size_t column, const Manner& manner);
/// A value on one line.
std::string inlineText(const Fragment& value, const Manner& manner);
std::string keyText(const std::string& key, const Manner& manner);

} // namespace slipway
