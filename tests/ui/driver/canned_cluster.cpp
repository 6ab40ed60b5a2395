#include "driver/canned_cluster.h"

#include "base/storage.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace slipway::test {

CannedCluster::CannedCluster() {
    write("kubectl", R"sh(#!/bin/sh
cd "${0%/*}" || exit 1
echo "$*" >> calls
case "$1 $2" in
"config get-contexts") echo test; exit ;;
"config view") echo '{"contexts": [{"context": {}}]}'; exit ;;
esac
if [ -f complaint ]; then cat complaint >&2; exit 1; fi
if [ "$2" = deployment.apps ]; then cat deployments; else echo '{"items": []}'; fi
)sh");
    write("deployments", R"({"items": []})");
    QFile::setPermissions(m_folder.filePath("kubectl"), QFile::ReadOwner | QFile::ExeOwner);
    qputenv("PATH", m_folder.path().toUtf8() + ':' + m_path);
}

CannedCluster::~CannedCluster() {
    qputenv("PATH", m_path);
}

void CannedCluster::setDeployment(const QString& nameSpace, const QString& name,
                                  const QList<std::pair<QString, QString>>& containers, Rollout rollout) {
    QJsonArray init;
    QJsonArray main;
    for (const auto& [container, image] : containers)
        (container.startsWith("init:") ? init : main)
            .append(QJsonObject{{"name", container.section(':', -1)}, {"image", image}});
    constexpr int replicas = 5;
    const int updated = rollout == Rollout::Done ? replicas : 2;
    QJsonObject status{{"observedGeneration", 1},
                       {"replicas", replicas},
                       {"updatedReplicas", updated},
                       {"readyReplicas", replicas},
                       {"availableReplicas", replicas}};
    if (rollout == Rollout::PastDeadline)
        status["conditions"] = QJsonArray{
            QJsonObject{{"type", "Progressing"}, {"status", "False"}, {"reason", "ProgressDeadlineExceeded"}}};
    m_deployments[nameSpace + '/' + name] = QJsonObject{
        {"apiVersion", "apps/v1"},
        {"kind", "Deployment"},
        {"metadata", QJsonObject{{"name", name}, {"namespace", nameSpace}, {"generation", 1}}},
        {"spec",
         QJsonObject{{"replicas", replicas},
                     {"template", QJsonObject{{"spec", QJsonObject{{"initContainers", init}, {"containers", main}}}}}}},
        {"status", status}};
    QJsonArray items;
    for (const QJsonValue& deployment : std::as_const(m_deployments))
        items.append(deployment);
    write("deployments", QJsonDocument(QJsonObject{{"items", items}}).toJson());
}

void CannedCluster::fail(const QByteArray& complaint) const {
    write("complaint", complaint);
}

std::string CannedCluster::calls() const {
    return storage::readFile(m_folder.filePath("calls").toStdString()).value_or("");
}

void CannedCluster::write(const char* name, const QByteArray& bytes) const {
    if (!storage::replaceFile(m_folder.filePath(name).toStdString(), bytes.toStdString()))
        qFatal("cannot write to %s", qPrintable(m_folder.path()));
}

} // namespace slipway::test
