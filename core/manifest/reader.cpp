#include "manifest/reader.h"

#include "base/limits.h"
#include "base/paths.h"
#include "base/text.h"
#include "manifest/environments.h"
#include "manifest/sources.h"
#include "manifest/workloads.h"
#include "workspace/trust.h"

#include <algorithm>

namespace slipway {
namespace {

void collectProblems(const Reading& reading, Inventory& inventory) {
    std::set<Diagnostic> blockers;
    for (const auto& each : inventory.containers()) {
        if (each.container->blocker)
            blockers.insert(*each.container->blocker);
    }
    const auto concerns = [&](const Diagnostic& problem) {
        return paths::isWithin(problem.location.file, reading.options().scope) || blockers.contains(problem);
    };
    std::set<Diagnostic> diagnostics(inventory.diagnostics.begin(), inventory.diagnostics.end());
    std::copy_if(reading.diagnostics.begin(), reading.diagnostics.end(), std::inserter(diagnostics, diagnostics.end()),
                 concerns);
    inventory.diagnostics.assign(diagnostics.begin(), diagnostics.end());
    std::copy_if(reading.findings.begin(), reading.findings.end(), std::back_inserter(inventory.findings), concerns);
    for (auto* problems : {&inventory.diagnostics, &inventory.findings})
        std::stable_sort(problems->begin(), problems->end(),
                         [](const Diagnostic& a, const Diagnostic& b) { return a.location < b.location; });
    // One remote base explains several things, and is told of once.
    const auto repeats = [](const Diagnostic& a, const Diagnostic& b) {
        return b.severity == Severity::Note && a.code == b.code && a.location == b.location;
    };
    auto& all = inventory.diagnostics;
    all.erase(std::unique(all.begin(), all.end(), repeats), all.end());
}

} // namespace

InventoryReader::InventoryReader(ReadOptions options)
    : m_options(std::move(options)), m_documents(std::make_unique<DocumentCache>()) {}

InventoryReader::~InventoryReader() = default;

Result<InventoryPtr> InventoryReader::read(const SnapshotPtr& snapshot, const Cancel& cancel) const {
    if (snapshot->files().size() > limits::fileCount)
        return fail("limit", "the repository holds more than " + counted(limits::fileCount, "file"));
    auto config = Config::read(*snapshot);
    SLIPWAY_CHECK(config);
    Reading reading(snapshot, *config, m_options, *m_documents, cancel);
    SLIPWAY_CHECK(cancel.check());
    readSources(reading);
    SLIPWAY_CHECK(cancel.check());
    reading.reportBrokenFiles();

    auto inventory = std::make_shared<Inventory>();
    inventory->snapshot = snapshot;
    inventory->config = std::move(*config);
    inventory->arena = reading.sharedArena();
    inventory->untrustedCommands = reading.untrustedCommands;
    inventory->commandsFingerprint = reading.commandsFingerprint;
    // Later reads may be of older commits, whose commands are not the ones to remember.
    Status remembered;
    if (m_options.grantTrust && !reading.commandsFingerprint.empty())
        std::call_once(m_trustGranted, [&] { remembered = trust(*inventory); });
    SLIPWAY_CHECK(remembered);
    arrangeEnvironments(reading, finishDrafts(reading), *inventory);
    collectProblems(reading, *inventory);
    return inventory;
}

yaml::DocumentPtr InventoryReader::document(const Snapshot& snapshot, const std::string& path) const {
    const FileEntry* file = snapshot.find(path);
    return file ? m_documents->read(snapshot, *file, DocumentCache::Reading::Yaml).value_or(nullptr) : nullptr;
}

Status InventoryReader::trust(const Inventory& inventory) const {
    return grantTrust(m_options.trustKey, inventory.commandsFingerprint);
}

} // namespace slipway
