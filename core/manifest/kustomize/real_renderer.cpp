#include "manifest/kustomize/real_renderer.h"

#include "base/paths.h"
#include "base/process.h"
#include "base/storage.h"
#include "base/text.h"

#include <QFile>
#include <QTemporaryDir>

namespace slipway::kustomize {
namespace {

void collectFiles(const Layer& layer, std::set<const Layer*>& visited, std::set<std::string_view>& files) {
    if (!visited.insert(&layer).second)
        return;
    files.insert(layer.files.begin(), layer.files.end());
    for (const Layer* child : layer.children)
        collectFiles(*child, visited, files);
}

Status copyBuild(const Build& build, const Snapshot& snapshot, const std::string& root) {
    std::set<const Layer*> visited;
    std::set<std::string_view> files;
    collectFiles(*build.layer, visited, files);
    SLIPWAY_CHECK(snapshot.writeTo(root, [&](const FileEntry& file) {
        return file.kind == FileEntry::Kind::Symlink || files.contains(file.path);
    }));
    if (!build.amended)
        return {};
    const std::string folder = paths::child(root, build.folder);
    for (const char* name : {"/kustomization.yaml", "/kustomization.yml", "/Kustomization"})
        QFile::remove(toQt(folder + name));
    return storage::replaceFile(folder + "/kustomization.yaml", yaml::flowText(build.amended));
}

} // namespace

Result<yaml::DocumentPtr> RealRenderer::render(const Snapshot& snapshot, const Cancel& cancel) const {
    if (m_build.layer->foreign)
        return fail("not-rendered",
                    "kustomize would download or run what " + m_build.layer->foreign->location.text() + " names");
    const bool standalone = findProgram("kustomize").has_value();
    if (!standalone && !findProgram("kubectl"))
        return fail("not-rendered", "neither kustomize nor kubectl is installed");
    const QTemporaryDir scratch;
    if (!scratch.isValid())
        return fail("unwritable", "there is no scratch folder: " + scratch.errorString().toStdString());
    const std::string root = scratch.path().toStdString();
    SLIPWAY_CHECK(copyBuild(m_build, snapshot, root));
    // Flux and many Argo CD installations let a kustomization read files above its folder.
    const auto ran =
        runProcess({.program = standalone ? "kustomize" : "kubectl",
                    .arguments = {standalone ? "build" : "kustomize", "--load-restrictor=LoadRestrictionsNone", "."},
                    .directory = paths::child(root, m_build.folder),
                    .timeout = limits::renderTime,
                    .cancel = cancel});
    SLIPWAY_CHECK(ran);
    const Location origin{paths::child(m_build.folder, "kustomization.yaml")};
    if (ran->exitCode == 0)
        return yaml::Document::parseOutput(ran->out, origin);
    if (contains(ran->err, "unknown flag"))
        return fail("not-rendered", "the installed kustomize is older than version 4");
    const auto complaint = ran->complaint();
    return fail("proof-failed",
                "kustomize cannot build " + paths::shown(m_build.folder) + ": " +
                    printable(replaceAll(complaint.substr(contains(complaint, "Error:") ? complaint.find("Error:") : 0),
                                         root + '/', "")),
                origin, "Mend the kustomization first; `slipctl lint` may name the line.");
}

} // namespace slipway::kustomize
