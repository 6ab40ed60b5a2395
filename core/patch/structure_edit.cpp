#include "patch/structure_edit.h"

#include "base/text.h"
#include "patch/source_text.h"
#include "yaml/scalar_layout.h"

namespace slipway {
namespace {

using yaml::Node;

/// An entry or an item: from its key or dash to the end of its value.
struct Member {
    std::size_t begin;
    std::size_t end;
};

std::size_t skipFiller(std::string_view text, std::size_t at) {
    while (at < text.size() && (isBlank(text[at]) || text[at] == '#'))
        at = text[at] == '#' ? SourceText(text).nextLine(at) : at + 1;
    return at;
}

// A block scalar's span takes in the blank lines after it, which are part of its value only under `+`.
std::size_t valueEnd(const Node* node) {
    if (node->style == Node::Style::Block)
        return valueEnd(node->children().back());
    const auto source = std::string_view(node->document->text()).substr(0, node->end);
    if (node->style != Node::Style::Literal && node->style != Node::Style::Folded)
        return node->end;
    const auto header = source.substr(yaml::contentBegin(node), 3);
    if (!contains(header.substr(0, header.find_first_of(" \r\n")), "+"))
        return source.find_last_not_of(" \r\n") + 1;
    const std::size_t lastLine = SourceText(source).lineBegin(source.size());
    return lastLine < 2 || !trim(source.substr(lastLine)).empty() ? source.size()
                                                                  : lastLine - (source[lastLine - 2] == '\r' ? 2 : 1);
}

std::vector<Member> membersOf(const Node* collection) {
    const std::string_view text = collection->document->text();
    const auto children = collection->children();
    const std::size_t step = yaml::isMap(collection) ? 2 : 1;
    const bool dashed = yaml::isList(collection) && collection->style == Node::Style::Block;
    std::vector<Member> members;
    for (std::size_t i = 0; i < children.size(); i += step) {
        const std::size_t begin = !dashed  ? children[i]->begin
                                  : i == 0 ? yaml::contentBegin(collection)
                                           : skipFiller(text, members.back().end);
        members.push_back({begin, valueEnd(children[i + step - 1])});
    }
    return members;
}

// The end of a member's last line, and of the comments below it that are indented as its own.
std::size_t endWithComments(std::string_view text, std::size_t valueEnd, std::size_t column) {
    const SourceText source(text);
    std::size_t end = source.lineEnd(valueEnd);
    while (true) {
        const std::size_t next = text.find_first_not_of(' ', source.nextLine(end));
        if (end == text.size() || next == std::string_view::npos || text[next] != '#' || source.column(next) <= column)
            return end;
        end = source.lineEnd(next);
    }
}

Splice linesAfter(std::string_view text, std::size_t lineEnd, std::string lines) {
    lines.pop_back();
    return {lineEnd, lineEnd, replaceAll('\n' + lines, "\n", SourceText(text).lineBreakNear(lineEnd))};
}

// Each takes the line break before it along, so the file's last line ends as it did.
Splice removeBlockMembers(std::string_view text, const std::vector<Member>& members, std::size_t first,
                          std::size_t last) {
    const SourceText source(text);
    const std::size_t begin = members[first].begin;
    const std::size_t end = endWithComments(text, members[last].end, source.column(begin));
    if (!source.startsLine(begin))
        return {begin, last + 1 < members.size() ? skipFiller(text, end) : end, ""};
    const std::size_t line = source.lineBegin(begin);
    if (line == 0)
        return {0, source.nextLine(end), ""};
    return {line - (line > 1 && text[line - 2] == '\r' ? 2 : 1), end, ""};
}

// The end of the line that leads to a block list, above any comments on its first item.
std::size_t endBeforeFirst(std::string_view text, std::size_t dash) {
    const SourceText source(text);
    std::size_t line = source.lineBegin(dash);
    do
        line = source.lineBegin(line - 1);
    while (line > 0 && skipFiller(text, line) == dash);
    return source.lineEnd(line);
}

/// The runs of neighbours among the indexes, each as its first and last.
std::vector<std::pair<std::size_t, std::size_t>> runsOf(const std::set<std::size_t>& indexes, bool joinNeighbours) {
    std::vector<std::pair<std::size_t, std::size_t>> runs;
    for (const std::size_t index : indexes) {
        if (joinNeighbours && !runs.empty() && runs.back().second + 1 == index)
            runs.back().second = index;
        else
            runs.emplace_back(index, index);
    }
    return runs;
}

Result<std::vector<Splice>> editBlock(const Node* collection, const MemberChanges& changes, const Manner& manner) {
    const std::string_view text = collection->document->text();
    const SourceText source(text);
    const auto members = membersOf(collection);
    if (source.lead(members.front().begin).find_first_not_of(" -") != std::string_view::npos)
        return fail("uneditable", "keys that are written with ? cannot be edited", yaml::locate(collection),
                    "Write them as key: value.");
    const std::size_t column = source.column(members.front().begin);
    const std::size_t end = endWithComments(text, members.back().end, column);
    if (changes.removed.size() == members.size()) {
        if (changes.added)
            return std::vector<Splice>{{members.front().begin, end,
                                        linesAfter(text, end, blockText(*changes.added, column, manner))
                                            .text.substr(source.lineBreakNear(end).size() + column)}};
        // Dashes may stand in their key's column, and brackets may not.
        const bool indent =
            yaml::isList(collection) && source.startsLine(members.front().begin) && manner.listIndent == 0;
        return std::vector<Splice>{
            {members.front().begin, end,
             std::string(indent ? manner.indent : 0, ' ') + (yaml::isMap(collection) ? "{}" : "[]")}};
    }
    std::vector<Splice> splices;
    for (const auto& [index, items] : changes.inserted) {
        if (index == 0 && (!source.startsLine(members[0].begin) || source.lineBegin(members[0].begin) == 0))
            return fail("uneditable", "nothing can be put at the head of this list", yaml::locate(collection));
        const std::size_t above =
            index == 0 ? endBeforeFirst(text, members[0].begin) : endWithComments(text, members[index - 1].end, column);
        splices.push_back(linesAfter(text, above, blockText(items, column, manner)));
    }
    const bool losesHead = changes.removed.contains(0) &&
                           (!source.startsLine(members[0].begin) || source.lineBegin(members[0].begin) == 0);
    for (const auto& [first, last] : runsOf(changes.removed, losesHead))
        splices.push_back(removeBlockMembers(text, members, first, last));
    if (changes.added)
        splices.push_back(linesAfter(text, end, blockText(*changes.added, column, manner)));
    return splices;
}

Result<std::vector<Splice>> editFlow(const Node* collection, const MemberChanges& changes, const Manner& manner) {
    const std::string_view text = collection->document->text();
    const SourceText source(text);
    const auto members = membersOf(collection);
    if (text[yaml::contentBegin(collection)] != (yaml::isMap(collection) ? '{' : '['))
        return fail("uneditable", "a pair without braces cannot be edited", yaml::locate(collection),
                    "Put it in braces.");
    const bool memberALine = !members.empty() && source.startsLine(members.back().begin);
    const std::string gap =
        memberALine ? source.lineBreakNear(members.back().begin) + std::string(source.lead(members.back().begin)) : " ";
    std::vector<std::string> added;
    for (std::size_t i = 0; changes.added && i < changes.added->children.size(); ++i)
        added.push_back((yaml::isMap(collection) ? keyText(changes.added->keys[i], manner) + ": " : "") +
                        inlineText(changes.added->children[i], manner));
    if (changes.removed.size() == members.size())
        return std::vector<Splice>{
            {members.empty() || added.empty() ? yaml::contentBegin(collection) + 1 : members.front().begin,
             members.empty() ? yaml::contentBegin(collection) + 1
             : added.empty() ? collection->end - 1
                             : members.back().end,
             join(added, ',' + gap)}};

    std::vector<Splice> splices;
    for (const auto& [index, items] : changes.inserted) {
        splices.push_back({members[index].begin, members[index].begin, ""});
        for (const auto& item : items.children)
            splices.back().text += inlineText(item, manner) + ',' + gap;
    }
    for (const auto& [first, last] : runsOf(changes.removed, true)) {
        if (last + 1 < members.size())
            splices.push_back({members[first].begin, members[last + 1].begin, ""});
        else
            splices.push_back({members[first - 1].end, members[last].end, ""});
    }
    if (added.empty())
        return splices;
    const std::size_t end = members.back().end;
    const auto restOfLine = trim(text.substr(end, source.lineEnd(end) - end));
    if (memberALine && restOfLine.starts_with('#')) {
        splices.push_back({end, end, ","});
        splices.push_back({source.lineEnd(end), source.lineEnd(end), gap + join(added, ',' + gap)});
    } else {
        splices.push_back({end, end, ',' + gap + join(added, ',' + gap)});
    }
    return splices;
}

} // namespace

Result<std::vector<Splice>> editMembers(const Node* collection, const MemberChanges& changes, const Manner& manner) {
    return collection->style == Node::Style::Block ? editBlock(collection, changes, manner)
                                                   : editFlow(collection, changes, manner);
}

Result<std::vector<Splice>> fillNull(const Node* null, const Fragment& collection, const Manner& manner) {
    const std::string_view text = null->document->text();
    const SourceText source(text);
    if (null->inFlow)
        return std::vector<Splice>{
            {null->begin, null->end, (null->size == 0 ? " " : "") + inlineText(collection, manner)}};
    const auto parents = yaml::ancestryOf(null).parents;
    if (parents.empty() || !yaml::isMap(parents.back()))
        return fail("uneditable", "this empty value belongs to no key", yaml::locate(null), "Replace it with {}.");
    const std::size_t keyColumn = source.column(parents.back()->children().front()->begin);
    const std::size_t column = keyColumn + (collection.kind == Fragment::Kind::Map ? manner.indent : manner.listIndent);
    const std::size_t begin = yaml::contentBegin(null);
    return std::vector<Splice>{{text.find_last_not_of(" \t", begin - 1) + 1, null->end, ""},
                               linesAfter(text, source.lineEnd(null->end), blockText(collection, column, manner))};
}

Splice appendDocuments(const yaml::Document& document, const std::vector<Fragment>& roots, const Manner& manner) {
    const std::string_view text = document.text();
    const auto& parts = document.parts();
    bool separate =
        !parts.empty() && (parts.back().root->begin != parts.back().root->end || trim(text).ends_with("..."));
    std::string lines;
    for (const auto& root : roots)
        lines += (std::exchange(separate, true) ? "---\n" : "") + blockText(root, 0, manner);
    if (!text.empty() && !text.ends_with('\n'))
        return linesAfter(text, text.size(), lines);
    return {text.size(), text.size(), replaceAll(lines, "\n", SourceText(text).lineBreakNear(text.size()))};
}

} // namespace slipway
