// The members of Repository that walk trees.
#include "base/limits.h"
#include "base/text.h"
#include "git/libgit2.h"
#include "git/repository.h"

namespace slipway::git {
namespace {

/// Reports the entries that differ between two trees. Unlike libgit2's diff, it never opens a folder that is the
/// same in both.
class TreeComparison {
public:
    using Visit = std::function<void(std::string path, const git_tree_entry* before, const git_tree_entry* after)>;

    static Status run(const Repository& repository, const std::string& from, const std::string& to, Visit visit) {
        const auto handle = repository.handle();
        SLIPWAY_CHECK(handle);
        const auto before = treeOf(handle->get(), from);
        SLIPWAY_CHECK(before);
        const auto after = treeOf(handle->get(), to);
        SLIPWAY_CHECK(after);
        return TreeComparison(handle->get(), std::move(visit)).compare(*before, *after, {}, 0);
    }

private:
    TreeComparison(git_repository* repository, Visit visit) : m_repository(repository), m_visit(std::move(visit)) {}

    Status compare(const git_tree* before, const git_tree* after, const std::string& prefix, std::size_t depth) {
        if (depth > limits::nesting)
            return fail("limit", "folders are nested more than " + std::to_string(limits::nesting) + " deep");
        for (std::size_t left = 0, right = 0;;) {
            const git_tree_entry* old = before ? git_tree_entry_byindex(before, left) : nullptr;
            const git_tree_entry* now = after ? git_tree_entry_byindex(after, right) : nullptr;
            if (!old && !now)
                return {};
            const int order = !old ? 1 : !now ? -1 : git_tree_entry_cmp(old, now);
            left += order <= 0 ? 1 : 0;
            right += order >= 0 ? 1 : 0;
            if (order != 0 || !git_oid_equal(git_tree_entry_id(old), git_tree_entry_id(now)) ||
                git_tree_entry_filemode(old) != git_tree_entry_filemode(now))
                SLIPWAY_CHECK(enter(order <= 0 ? old : nullptr, order >= 0 ? now : nullptr, prefix, depth));
        }
    }

    Status enter(const git_tree_entry* old, const git_tree_entry* now, const std::string& prefix, std::size_t depth) {
        if (++m_seen > limits::fileCount)
            return fail("limit", "the repository holds more than " + counted(limits::fileCount, "file"));
        const git_tree_entry* either = now ? now : old;
        std::string path = prefix + git_tree_entry_name(either);
        if (git_tree_entry_type(either) != GIT_OBJECT_TREE) {
            m_visit(std::move(path), old, now);
            return {};
        }
        OwnedTree before;
        OwnedTree after;
        if (old)
            SLIPWAY_CHECK(called(git_tree_lookup(before.out(), m_repository, git_tree_entry_id(old)), "read a folder"));
        if (now)
            SLIPWAY_CHECK(called(git_tree_lookup(after.out(), m_repository, git_tree_entry_id(now)), "read a folder"));
        return compare(before, after, path + '/', depth + 1);
    }

    git_repository* m_repository;
    Visit m_visit;
    std::size_t m_seen = 0;
};

FileEntry::Kind kindOfEntry(const git_tree_entry* entry) {
    switch (git_tree_entry_filemode(entry)) {
    case GIT_FILEMODE_BLOB_EXECUTABLE:
        return FileEntry::Kind::Executable;
    case GIT_FILEMODE_LINK:
        return FileEntry::Kind::Symlink;
    case GIT_FILEMODE_COMMIT:
        return FileEntry::Kind::Submodule;
    default:
        return FileEntry::Kind::File;
    }
}

Blob blobOfEntry(const git_tree_entry* entry) {
    return entry ? Blob{toText(*git_tree_entry_id(entry)), git_tree_entry_filemode(entry)} : Blob();
}

} // namespace

Result<SnapshotPtr> Repository::snapshot(const std::string& revision) const {
    const auto commit = resolve(revision);
    SLIPWAY_CHECK(commit);
    std::vector<FileEntry> files;
    SLIPWAY_CHECK(TreeComparison::run(*this, {}, *commit, [&](std::string path, auto, const git_tree_entry* entry) {
        files.push_back({std::move(path), toText(*git_tree_entry_id(entry)), kindOfEntry(entry)});
    }));
    const auto reader = [self = shared_from_this()](const FileEntry& file) -> Result<std::string> {
        if (file.kind == FileEntry::Kind::Submodule)
            return fail("submodule", "this is a submodule, which is another repository", {file.path},
                        "Open the submodule's own clone, release there, and then update the submodule.");
        return self->readBlob(file.id, file.path);
    };
    return std::make_shared<Snapshot>(std::move(files), reader, *commit);
}

Result<std::vector<PathChange>> Repository::changes(const std::string& from, const std::string& to) const {
    std::vector<PathChange> found;
    SLIPWAY_CHECK(TreeComparison::run(*this, from, to, [&](std::string path, auto before, auto after) {
        found.push_back({std::move(path), blobOfEntry(before), blobOfEntry(after)});
    }));
    return found;
}

} // namespace slipway::git
