#include "base/process.h"
#include "base/storage.h"
#include "base/text.h"
#include "image/semver.h"
#include "image/tag_policy.h"
#include "support/test.h"

#include <QTemporaryDir>

using namespace slipway;

class SemverTest : public QObject {
    Q_OBJECT

    static std::string matching(const std::string& range, std::string_view tags) {
        std::vector<std::string> matches;
        for (const auto tag : split(tags, ' ')) {
            if (TagPolicy{.pattern = "semver:" + range}.allows(std::string(tag)))
                matches.emplace_back(tag);
        }
        return join(matches, " ");
    }

private slots:
    void rangesMatchAsInFlux_data() {
        QTest::addColumn<QString>("matches");
        QTest::newRow("~1.0") << "1.0.0 1.0.9 v1.0.3";
        QTest::newRow("~1") << "1.0.0 1.0.9 v1.0.3 1.1 1.1.0 1.2.0 1.2.5 1.3.0";
        QTest::newRow("~1.2.3") << "1.2.5";
        QTest::newRow("^1.1") << "1.1 1.1.0 1.2.0 1.2.5 1.3.0";
        QTest::newRow("^0.2.3") << "0.2.3 0.2.9";
        QTest::newRow("1.2.x") << "1.2.0 1.2.5";
        QTest::newRow("1.2") << "1.2.0 1.2.5";
        QTest::newRow("*") << "0.2.3 0.2.9 0.3.0 1.0.0 1.0.9 v1.0.3 1.1 1.1.0 1.2.0 1.2.5 1.3.0 2.0.0 150";
        QTest::newRow(">=1.1, <2") << "1.1 1.1.0 1.2.0 1.2.5 1.3.0";
        QTest::newRow(">=1.1 <2") << "1.1 1.1.0 1.2.0 1.2.5 1.3.0";
        QTest::newRow(">1.2") << "1.3.0 2.0.0 150";
        QTest::newRow("<=1.2") << "0.2.3 0.2.9 0.3.0 1.0.0 1.0.9 v1.0.3 1.1 1.1.0 1.2.0 1.2.5";
        QTest::newRow("1.1 - 1.2") << "1.1 1.1.0 1.2.0 1.2.5";
        QTest::newRow("~0.2 || ^2") << "0.2.3 0.2.9 2.0.0";
        QTest::newRow("!=1.2.0") << "0.2.3 0.2.9 0.3.0 1.0.0 1.0.9 v1.0.3 1.1 1.1.0 1.2.5 1.3.0 2.0.0 150";
        QTest::newRow(">=1.2.0-0") << "1.2.0-rc.1 1.2.0 1.2.5 1.3.0 1.25-alpine 2.0.0 150";
        QTest::newRow("~1.2.0-rc") << "1.2.0-rc.1 1.2.0 1.2.5";
    }

    void rangesMatchAsInFlux() {
        QFETCH(QString, matches);
        COMPARE_TEXT(matching(QTest::currentDataTag(),
                              "0.2.3 0.2.9 0.3.0 1.0.0 1.0.9 v1.0.3 1.1 1.1.0 1.2.0-rc.1 1.2.0 "
                              "1.2.5 1.3.0 1.25-alpine 2.0.0 150"),
                     matches.toStdString());
    }

    void rangesMatchAsInHelm() {
        REQUIRE_PROGRAM("helm");
        const std::string tags =
            "0.0.0 0.0.3 0.0.4 0.1.0 0.2.3 0.2.9 0.3.0-a 0.3.0 1.0.0-0 1.0.0 v1.0.3 1.1 1.2.0-rc.1 1.2.0 "
            "1.2.3-beta 1.2.3 1.2.4-rc.2 1.2.4 1.3.0-1 1.3.0 2.0.0-rc.1 2.0.0 150 2025.03.1";
        std::vector<std::string> ranges{"*",    "x", ">=*", "~*", ">=1.0.0-0 <2", "1 - 1.2.3", "> 1, <= 2 || 0.0.x",
                                        "1.x.3"};
        for (const char* relation : {"", "=", "!=", ">", "<", ">=", "=>", "<=", "=<", "~", "~>", "^"}) {
            for (const char* operand : {"0", "0.0", "0.0.0", "0.0.3", "0.2", "0.2.3", "1", "1.x", "v1.2", "1.2.*",
                                        "1.2.3", "1.2.3-alpha", "1.2.x-0", "1-0"})
                ranges.push_back(std::string(relation) + operand);
        }
        std::string questions;
        for (const auto& range : ranges)
            questions += "# |" + range + "|{{ range splitList \" \" \"" + tags + "\" }}{{ if semverCompare \"" + range +
                         "\" . }} {{ . }}{{ end }}{{ end }}\n";
        const QTemporaryDir folder;
        const std::string chart = folder.path().toStdString();
        VERIFY_OK(storage::replaceFile(chart + "/Chart.yaml", "apiVersion: v2\nname: ranges\nversion: 1.0.0\n"));
        VERIFY_OK(storage::replaceFile(chart + "/templates/ranges.yaml", questions + "kind: Answers\n"));
        const auto rendered = outputOf({.program = "helm", .arguments = {"template", chart}});
        VERIFY_OK(rendered);
        std::size_t compared = 0;
        for (const auto line : split(*rendered, '\n')) {
            if (!line.starts_with("# |"))
                continue;
            const std::string& range = ranges.at(compared++);
            COMPARE_TEXT(range + ": " + matching(range, tags),
                         range + ": " + std::string(trim(line.substr(line.rfind('|') + 1))));
        }
        QCOMPARE(compared, ranges.size());
    }

    void precedenceFollowsTheSpecification() {
        const auto versions =
            split("1.0.0-2 1.0.0-11 1.0.0-alpha 1.0.0-alpha.1 1.0.0-alpha.beta 1.0.0-beta.2 1.0.0-beta.11 "
                  "1.0.0 v1.9 1.10.0+build.5 2",
                  ' ');
        for (std::size_t index = 1; index < versions.size(); ++index) {
            const auto lower = SemVersion::parse(versions[index - 1]);
            const auto higher = SemVersion::parse(versions[index]);
            QVERIFY(lower && higher && lower->compare(*higher) < 0 && higher->compare(*lower) > 0);
        }
    }

    void nonsenseIsRefused() {
        for (const char* text :
             {"", "v", "1.", "1.2.3.4", "1.x", "1.0.0-", "1.0.0-01", "latest", "99999999999999999999"})
            QVERIFY2(!SemVersion::parse(text), text);
        for (const char* text : {"", "~", "abc", "1 ||", ">=1,", "1.2.3.4", ">>1", "1 | 2", "1 -"})
            VERIFY_FAILS(SemRange::parse(text), "invalid-pattern");
    }
};

SLIPWAY_TEST(SemverTest)
#include "semver_test.moc"
