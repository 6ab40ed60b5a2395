#pragma once

#include "manifest/reader.h"

namespace slipway {

namespace git {
class Repository;
}

struct ProjectOptions {
    std::string directory = "."; ///< The clone, or a folder in it; then only that folder is read.
    std::string path;            ///< Narrows further, from `directory`.
    bool trust = false;          ///< Trusts the repository's commands, now and later.
};

/// An opened clone: where both front ends start. Every call may be slow, and any thread may make it.
class Project {
public:
    static Result<std::shared_ptr<Project>> open(const ProjectOptions& options);
    Project(std::shared_ptr<git::Repository> repository, ReadOptions options);

    Result<InventoryPtr> readHead(const Cancel& cancel = {}) const;
    Result<InventoryPtr> readCommit(const std::string& revision, const Cancel& cancel = {}) const;
    Result<InventoryPtr> readWorkingTree(const Cancel& cancel = {}) const;

    git::Repository& repository() const { return *m_repository; }
    const InventoryReader& reader() const { return m_reader; }

private:
    std::shared_ptr<git::Repository> m_repository;
    InventoryReader m_reader;
};

} // namespace slipway
