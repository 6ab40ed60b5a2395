#include "driver/canned_cluster.h"
#include "driver/shop.h"

using namespace slipway;
using namespace slipway::test;
using ui::Act;

class ClustersTest : public QObject {
    Q_OBJECT

    const ContainerKey m_web = shop::key("production", "web");

    static void runWeb(CannedCluster& cluster, const QString& initTag, const QString& tag,
                       CannedCluster::Rollout rollout = CannedCluster::Rollout::Done) {
        cluster.setDeployment("default", "web",
                              {{"init:migrate", "r.test/web:" + initTag}, {"web", "r.test/web:" + tag}}, rollout);
    }

    static void bindProduction(const shop::Window& window) {
        window.trigger(Act::Clusters);
        window.testModels();
        window.clickRow("environments", 1);
        window.choose("context", "test");
        window.click("accept");
    }

    void releaseWeb(const shop::Window& window) const {
        window.clickContainer(m_web);
        window.fill("tagSearch", "1.1.0");
        window.press(Qt::Key_Return);
        window.find<QPushButton>("release").click();
    }

private slots:
    void init() { forgetUserState(); }

    void showsTheChosenClusterAndNoOther() {
        CannedCluster cluster;
        runWeb(cluster, "0.9.0", "1.0.0");
        const ScratchRepository repository(shop::files());
        const shop::Window window(repository, "");
        COMPARE_TEXT(cluster.calls(), "");
        bindProduction(window);
        QVERIFY(!contains(window.cell(shop::key("production", "web", "migrate")), "in step"));
        VERIFY_CONTAINS(window.cell(shop::key("production", "api")), "In the cluster: absent");
        QVERIFY(!contains(window.cell(shop::key("staging", "web")), "In the cluster"));

        runWeb(cluster, "1.0.0", "1.0.0");
        window.trigger(Act::Refresh);
        VERIFY_CONTAINS(window.cell(m_web), "In the cluster: in step");
        window.choose("stateFilter", "Not in step");
        COMPARE_TEXT(window.grid(), "|staging|production\napi|2.1.0|2.0.0\n");
        cluster.fail("error: You must be logged in to the server (Unauthorized)");
        window.trigger(Act::Refresh);
        VERIFY_CONTAINS(window.cell(m_web), "In the cluster: login expired");
    }

    void followsARolloutUntilItArrives() {
        CannedCluster cluster;
        runWeb(cluster, "1.1.0", "1.1.0", CannedCluster::Rollout::Halfway);
        const ScratchRepository repository(shop::files());
        const shop::Window window(repository, "");
        bindProduction(window);
        releaseWeb(window);
        QVERIFY(waitUntil([&] { return contains(window.text("rollout"), "rolling out (2 of 5"); }));
        runWeb(cluster, "1.1.0", "1.1.0");
        settle();
        VERIFY_CONTAINS(window.text("rollout"), "is running in the cluster");
        VERIFY_CONTAINS(window.cell(m_web), "In the cluster: in step");
    }

    void offersToRollBackARolloutThatSticks() {
        CannedCluster cluster;
        runWeb(cluster, "1.1.0", "1.1.0", CannedCluster::Rollout::PastDeadline);
        const ScratchRepository repository(shop::files());
        const shop::Window window(repository, "");
        bindProduction(window);
        releaseWeb(window);
        settle();
        VERIFY_CONTAINS(window.text("rollout"), "ProgressDeadlineExceeded");
        window.find<ui::Banner>("notice").clear();
        window.clickButton("Roll Back");
        COMPARE_TEXT(window.text("release"), "Roll back 2 containers in production");
    }
};

SLIPWAY_TEST(ClustersTest)
#include "clusters_test.moc"
