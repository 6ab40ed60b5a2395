#pragma once

#include "base/cancel.h"
#include "manifest/inventory.h"

#include <mutex>

namespace slipway {

struct ReadOptions {
    /// Only environments below this folder are listed. What they include is read wherever it is.
    std::string scope;
    /// The clone's remotes, which tell whether a Flux source or an Argo CD Application means this repository.
    std::vector<std::string> remoteUrls;
    /// The checked-out branch, which tells whether a source's pinned revision means this one.
    std::string branch;
    /// Names the clone in the trust store. With none, nothing is trusted.
    std::string trustKey;
    /// Trusts whatever commands the repository has, and remembers that.
    bool grantTrust = false;
};

class DocumentCache;
namespace yaml {
class Document;
}

/// Reads snapshots into inventories, and keeps what it parsed for the next one. Safe to use from several threads.
class InventoryReader {
public:
    explicit InventoryReader(ReadOptions options = {});
    ~InventoryReader();

    /// A broken file becomes a diagnostic. Only a broken `.slipway.yaml`, a passed limit or cancelling fails.
    Result<InventoryPtr> read(const SnapshotPtr& snapshot, const Cancel& cancel = {}) const;
    /// Remembers that the user has seen and trusts the inventory's `untrustedCommands`.
    Status trust(const Inventory& inventory) const;
    /// A file as this reader parses it; nothing if it is missing or broken.
    std::shared_ptr<const yaml::Document> document(const Snapshot& snapshot, const std::string& path) const;
    const ReadOptions& options() const { return m_options; }

private:
    ReadOptions m_options;
    std::unique_ptr<DocumentCache> m_documents;
    mutable std::once_flag m_trustGranted;
};

} // namespace slipway
