#include "demo/demo.h"

#include "base/text.h"
#include "demo/story.h"

#include <QDateTime>
#include <QTemporaryDir>

#include <git2.h>

namespace slipway {
namespace {

/// Gives the clone an `origin` on this computer, so that pushing can be tried too.
Status addDemoRemote(const git::Repository& repository, const std::string& path) {
    const auto handle = repository.handle();
    SLIPWAY_CHECK(handle);
    git_clone_options options;
    git_clone_options_init(&options, GIT_CLONE_OPTIONS_VERSION);
    options.bare = 1;
    git_repository* bare = nullptr;
    git_remote* remote = nullptr;
    git_reference* branch = nullptr;
    const bool done = git_clone(&bare, repository.root().c_str(), path.c_str(), &options) == 0 &&
                      git_remote_create(&remote, handle->get(), "origin", path.c_str()) == 0 &&
                      git_remote_fetch(remote, nullptr, nullptr, nullptr) == 0 &&
                      git_branch_lookup(&branch, handle->get(), "main", GIT_BRANCH_LOCAL) == 0 &&
                      git_branch_set_upstream(branch, "origin/main") == 0;
    const std::string cause = !done && git_error_last() ? git_error_last()->message : "";
    git_reference_free(branch);
    git_remote_free(remote);
    git_repository_free(bare);
    return done ? Status() : fail("unwritable", "cannot make the demo's remote: " + cause, {path});
}

} // namespace

Demo::Demo() = default;
Demo::~Demo() = default;

Result<std::shared_ptr<Demo>> Demo::start(const std::string& folder) {
    auto demo = std::make_shared<Demo>();
    if (folder.empty()) {
        demo->m_scratch = std::make_unique<QTemporaryDir>(QDir::temp().filePath("slipway-demo-XXXXXX"));
        if (!demo->m_scratch->isValid())
            return fail("unwritable",
                        "cannot make a temporary folder: " + demo->m_scratch->errorString().toStdString());
    }
    const QDir parent(folder.empty() ? demo->m_scratch->path() : toQt(folder));
    if (parent.exists() && !parent.isEmpty())
        return fail("not-empty", "the demo needs a new or empty folder", {folder});

    const std::int64_t now = QDateTime::currentSecsSinceEpoch();
    const auto repository = git::seedRepository(parent.absoluteFilePath("demo-shop").toStdString(), demo::history(now));
    SLIPWAY_CHECK(repository);
    SLIPWAY_CHECK(addDemoRemote(**repository, parent.absoluteFilePath("origin.git").toStdString()));
    demo->m_directory = (*repository)->root();
    demo->m_registry = std::make_unique<DemoRegistry>(demo::images(now));
    SLIPWAY_CHECK(demo->m_registry->listening());
    return demo;
}

std::string Demo::mirrorRule() const {
    return "*=" + m_registry->url();
}

} // namespace slipway
