#include "base/text.h"
#include "cluster/comparison.h"
#include "cluster/patch_export.h"
#include "support/test.h"

#include <QJsonDocument>

#include <algorithm>

using namespace slipway;
using cluster::State;

/// What a bare API server cannot show. tests/cli/cluster_test.py has the rest.
class ComparisonTest : public QObject {
    Q_OBJECT

    /// Single quotes stand for double ones.
    static std::string jsonText(std::string text) {
        std::replace(text.begin(), text.end(), '\'', '"');
        return text;
    }

    static QJsonObject object(const std::string& text) {
        return QJsonDocument::fromJson(QByteArray::fromStdString(jsonText(text))).object();
    }

    static InventoryPtr read(const std::string& manifest) {
        return *InventoryReader().read(Snapshot::ofContents({{"web.yaml", jsonText(manifest)}}));
    }

    static std::string podSpec(const std::string& image) {
        return "'spec': {'initContainers': [{'name': 'migrate', 'image': '" + image +
               "'}], 'containers': [{'name': 'proxy', 'image': 'nginx:1'}]}";
    }

    static std::string deployment(const std::string& image) {
        return "{'apiVersion': 'apps/v1', 'kind': 'Deployment', 'metadata': {'name': 'web"
               "'}, 'spec': {'selector': {'matchExpressions': [{'key': 'app', 'operator': 'In', 'values': ['web']}]}, "
               "'template': {" +
               podSpec(image) + "}}}";
    }

    static std::string pod(const std::string& name, const std::string& image, const std::string& status,
                           const std::string& metadata = "'labels': {'app': 'web'}") {
        return "{'apiVersion': 'v1', 'kind': 'Pod', 'metadata': {'name': '" + name + "', " + metadata + "}, " +
               podSpec(image) + ", 'status': {'phase': 'Running', 'initContainerStatuses': [{'name': 'migrate', " +
               status + "}]}}";
    }

    static cluster::ContainerStatus initContainer(const std::string& inGit, const std::string& live,
                                                  const std::vector<std::string>& pods = {}) {
        QJsonArray items;
        for (const auto& text : pods)
            items.append(object(text));
        return cluster::compareWorkload(read(inGit)->environments.at(0).workloads.at(0), object(live),
                                        cluster::Pods(items))
            .containers.at(0);
    }

private slots:
    void spellingsAndMirrorsAreNoDifference() {
        const auto status = initContainer(deployment("busybox"), deployment("docker.io/library/busybox:latest"),
                                          {pod("a", "mirror.test/busybox:latest", "'imageID': 'sha256:aa'")});
        QCOMPARE(status.state, State::InStep);
        COMPARE_TEXT(status.running.at(0).digest, "sha256:aa");
    }

    void aPodThatDiffersFromAFinishedRolloutWasEdited() {
        const std::string web = deployment("r.test/web:2");
        QCOMPARE(initContainer(web, web, {pod("a", "r.test/web:1", "'ready': true")}).state, State::ChangedByHand);
        for (const char* metadata :
             {"'labels': {'app': 'other'}", "'labels': {'app': 'web'}, 'deletionTimestamp': 'now'"})
            QCOMPARE(initContainer(web, web, {pod("a", "r.test/web:1", "'ready': true", metadata)}).state,
                     State::InStep);
    }

    void aMovedTagIsPointedOut() {
        const std::string web = deployment("r.test/web:2");
        const auto status = initContainer(web, web,
                                          {pod("a", "r.test/web:2", "'imageID': 'r.test/web@sha256:aa'"),
                                           pod("b", "r.test/web:2", "'imageID': 'r.test/web@sha256:bb'")});
        VERIFY_CONTAINS(status.notes.at(0), "2 digests");
    }

    void anOldClustersAnnotationOverridesTheSpec() {
        const std::string web = deployment("r.test/web:2");
        const std::string live =
            replaceAll(web, "'template': {",
                       "'template': {'metadata': {'annotations': {'pod.beta.kubernetes.io/init-containers': "
                       "'[{\\'name\\': \\'migrate\\', \\'image\\': \\'r.test/web:1\\'}]'}}, ");
        QCOMPARE(initContainer(web, live).state, State::Stuck);
        VERIFY_CONTAINS(initContainer(web, live, {pod("a", "r.test/web:1", "'ready': true")}).detail,
                        "overrides the spec");
    }

    void aPatchedPodsInitContainerNeverRunsAgain() {
        const std::string patched = pod("web", "r.test/web:2", "'image': 'r.test/web:1'");
        QCOMPARE(initContainer(patched, patched).state, State::Stuck);
    }

    void aPatchNamesOnlyTheWantedContainer() {
        const auto commands =
            cluster::exportPatches(*read(deployment("r.test/web:1")),
                                   {{{".", "default:deployment/web", "migrate"}, "2"}}, {{".", {"it's $x", ""}}});
        VERIFY_OK(commands);
        const std::string script = cluster::patchScript(*commands);
        COMPARE_TEXT(
            script.substr(0, script.find('\n')),
            "kubectl patch deployment.apps/web '--context=it'\\''s $x' --type=strategic -p '" +
                jsonText(
                    "{'spec':{'template':{'spec':{'initContainers':[{'image':'r.test/web:2','name':'migrate'}]}}}}") +
                "'");
    }
};

SLIPWAY_TEST(ComparisonTest)
#include "comparison_test.moc"
