#pragma once

#include "base/result.h"
#include "patch/file_change.h"
#include "patch/fragment.h"

#include <map>
#include <set>

namespace slipway {

/// Changes to the members of one map or list.
struct MemberChanges {
    std::set<std::size_t> removed;            ///< Counting entries or items from 0.
    std::optional<Fragment> added;            ///< Of the collection's kind; its children go to the end.
    std::map<std::size_t, Fragment> inserted; ///< For a list: lists whose items go before the item with that index.
};

/// The changes to a document's text, in the file's own manner.
Result<std::vector<Splice>> editMembers(const yaml::Node* collection, const MemberChanges& changes,
                                        const Manner& manner);
/// Puts a collection in the place of a map's null value.
Result<std::vector<Splice>> fillNull(const yaml::Node* null, const Fragment& collection, const Manner& manner);
/// Adds to the end of a file: its first content, or further documents.
Splice appendDocuments(const yaml::Document& document, const std::vector<Fragment>& roots, const Manner& manner);

} // namespace slipway
