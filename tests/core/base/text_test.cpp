#include "base/paths.h"
#include "base/text.h"
#include "support/test.h"

using namespace slipway;

class TextTest : public QObject {
    Q_OBJECT

private slots:
    void numbersOrderByValue() {
        QVERIFY(naturalCompare("99", "154") < 0);
        QVERIFY(naturalCompare("v1.10", "v1.9") > 0);
        QVERIFY(naturalCompare("a01", "a1") != 0);
        QCOMPARE(naturalCompare("a1", "a1"), 0);
    }

    void slipsFindTheirName() {
        COMPARE_TEXT(join(nearNames("storefont", {"mail", "storefront"}), ","), "storefront");
        QVERIFY(nearNames("database", {"mail", "storefront"}).empty());
    }

    void pathsStayInTheRepository() {
        COMPARE_TEXT(*paths::resolve("a/b", "../c/./d/"), "a/c/d");
        QVERIFY(!paths::resolve("a", "../../x"));
        QVERIFY(!paths::resolve("a", "/etc"));
        QVERIFY(!paths::isWithin("apps2/x", "apps"));
    }

    void globsKnowFolders() {
        QVERIFY(paths::matchesGlob("a/b.yaml", "a/*.yaml"));
        QVERIFY(!paths::matchesGlob("a/b/c.yaml", "a/*.yaml"));
        QVERIFY(paths::matchesGlob("a/b/c.yaml", "a/**"));
        QVERIFY(paths::matchesGlob("c.yaml", "**/c.yaml"));
        QVERIFY(paths::matchesGlob("a/b/c.yaml", "**/c.yaml"));
        QVERIFY(!paths::matchesGlob("a/bc.yaml", "**/c.yaml"));
    }
};

SLIPWAY_TEST(TextTest)
#include "text_test.moc"
