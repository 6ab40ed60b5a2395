#include "manifest/kustomize/real_renderer.h"

#include "base/paths.h"
#include "base/storage.h"
#include "base/text.h"
#include "manifest/kustomize/program.h"

#include <QFile>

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
    for (const char* name : kustomizationNames)
        QFile::remove(toQt(folder + '/' + name));
    return storage::replaceFile(folder + "/kustomization.yaml", yaml::flowText(build.amended));
}

} // namespace

Result<yaml::DocumentPtr> RealRenderer::render(const Snapshot& snapshot, const Cancel& cancel) const {
    if (m_build.layer->foreign)
        return fail("not-rendered",
                    "kustomize would download or run what " + m_build.layer->foreign->location.text() + " names");
    auto output = runBuild(
        m_build.folder, [&](const std::string& root) { return copyBuild(m_build, snapshot, root); }, cancel);
    const Location origin{paths::child(m_build.folder, "kustomization.yaml")};
    if (!output && output.error().code == "render-failed")
        return fail("proof-failed",
                    "kustomize cannot build " + paths::shown(m_build.folder) + ": " + output.error().message, origin,
                    "Mend the kustomization first; `slipctl lint` may name the line.");
    SLIPWAY_CHECK(output);
    return yaml::Document::parseOutput(std::move(*output), origin);
}

} // namespace slipway::kustomize
