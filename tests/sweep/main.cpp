#include "sweep.h"

#include <QCoreApplication>

#include <iostream>

namespace slipway::sweep {

void Tally::count(const std::string& verdict, const std::string& detail) {
    const std::lock_guard lock(m_mutex);
    ++m_counts[verdict];
    if (!detail.empty())
        std::cerr << verdict << ": " << detail << '\n';
}

int Tally::finish() const {
    bool wrong = m_counts.empty();
    for (const auto& [verdict, count] : m_counts) {
        std::cout << count << '\t' << verdict << '\n';
        wrong = wrong || verdict.starts_with("wrong");
    }
    return wrong ? 1 : 0;
}

Request probeRelease(const ContainerRef& container) {
    const bool pinned = !container.container->image.digest.empty();
    return {.images = {{.key = container.key(),
                        .tag = "9.10-sweep",
                        .digest = pinned ? "sha256:" + std::string(64, 'a') : "",
                        .passLock = true,
                        .passFilter = true}},
            .allowShared = true};
}

} // namespace slipway::sweep

int main(int argc, char** argv) {
    using namespace slipway;
    const QCoreApplication application(argc, argv);
    const std::map<std::string, void (*)(const SnapshotPtr&, sweep::Tally&)> kinds{
        {"edits", sweep::sweepEdits}, {"yaml", sweep::sweepYaml}, {"renderers", sweep::sweepRenderers}};
    if (argc < 3 || !kinds.contains(argv[1])) {
        std::cerr << "usage: sweep edits|yaml|renderers FOLDER...\n";
        return 2;
    }
    sweep::Tally tally;
    for (int i = 2; i < argc; ++i) {
        const auto folder = Snapshot::ofFolder(argv[i]);
        if (!folder) {
            std::cerr << folder.error().text() << '\n';
            return 1;
        }
        kinds.at(argv[1])(*folder, tally);
    }
    return tally.finish();
}
