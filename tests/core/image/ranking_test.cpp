#include "base/text.h"
#include "image/ranking.h"
#include "support/test.h"

#include <algorithm>
#include <random>

using namespace slipway;

class RankingTest : public QObject {
    Q_OBJECT
    using Order = TagPolicy::Order;

    struct Repository {
        std::vector<std::string> tags;
        TagDates dates;
    };

    /// `TAG@N` was built at time N, and `TAG@broken` cannot be read.
    static Repository repository(std::string_view words) {
        Repository made;
        for (const auto word : split(words, ' ')) {
            const auto parts = split(word, '@');
            const std::string& tag = made.tags.emplace_back(parts[0]);
            if (parts.size() > 1 && parts[1] == "broken")
                made.dates.unreadable[tag] = {"broken-image", "no config"};
            else if (parts.size() > 1)
                made.dates.built[tag] = toQt(parts[1]).toInt();
        }
        return made;
    }

    static Ranking rank(const TagPolicy& policy, const std::string& current, std::string_view words) {
        const auto [tags, dates] = repository(words);
        return rankTags(policy, current, tags, dates);
    }

    static std::string orderOf(const Ranking& ranking) {
        std::vector<std::string> tags;
        for (const auto& ranked : ranking.tags)
            tags.push_back(ranked.tag);
        return join(tags, " ");
    }

    static std::string reasonFor(const Ranking& ranking, const std::string& tag) {
        const auto found =
            std::find_if(ranking.tags.begin(), ranking.tags.end(), [&](const auto& one) { return one.tag == tag; });
        return found == ranking.tags.end() ? "(not listed)" : found->reason;
    }

    static std::string needed(const TagPolicy& policy, const std::string& current, std::string_view words) {
        auto tags = tagsNeedingDates(policy, current, repository(words).tags);
        std::sort(tags.begin(), tags.end());
        return join(tags, " ");
    }

    static void row(const char* pattern, const char* current, const char* tags, const char* pick) {
        QTest::addRow("%s %s in %s", pattern, current, tags) << pattern << current << tags << pick;
    }

private slots:
    void picks_data() {
        for (const char* column : {"pattern", "current", "tags", "pick"})
            QTest::addColumn<QString>(column);
        row("", "1.25-alpine", "1.26-alpine 1.27 1.28-alpine-debug 1.29.1-alpine 20240102 latest", "1.26-alpine");
        row("", "v1.9.0", "v1.9.1 v1.10.0 v1.11.0-rc.1 v1.12.0-beta2 1.13.0", "v1.10.0");
        row("", "1.2.0-rc.1", "1.2.0-rc.2 1.2.0-rc.10 1.3.0-rc.1", "1.2.0-rc.10");
        row("", "1.2.0-rc.1", "1.2.0-rc.2 1.2.0", "1.2.0");
        row("", "3.12.1-slim", "3.12.2-slim 3.13.0b1-slim 3.13.0rc1-slim", "3.12.2-slim");
        row("", "3.9-jdk17", "3.10-jdk17 3.10-jdk21", "3.10-jdk17");
        row("", "php8.1-6.2", "php8.1-6.3 php8.2-6.4", "php8.1-6.3");
        row("", "7.2.4-debian-12-r9", "7.2.4-debian-12-r10 7.2.4", "7.2.4-debian-12-r10");
        row("", "2024.11.2", "2025.03.1 3.0.0", "2025.03.1");
        row("", "1.2.3", "2024.01.02 1.2.20240102 1.3.0", "1.3.0");
        row("", "99", "154 20 240102 1234567 20240102 1704153600 b2bf9fa", "154");
        row("", "1999", "2000 2101", "2101");
        row("", "20231231", "20240102 202401021530 99", "20240102");
        row("", "release9", "release10 nightly11", "release10");
        row("", "RELEASE.2024-01-31T20-20-33Z", "RELEASE.2024-02-04T22-36-13Z RELEASE.2025-01-01T00-00-00Z.fips",
            "RELEASE.2024-02-04T22-36-13Z");
        row("", "f00dbab", "f00dbab@2 a11ce55@3 fff0001@1 1.0.0@9 main-abcdef1@9", "a11ce55");
        row("", "f00dbab", "f00dbab@1 a11ce55@2 1234567@3", "1234567");
        row("", "9876543", "9876543@1 a11ce55@2", "a11ce55");
        row("", "a11ce55", "a11ce55@0 f00dbab@0", "");
        row("", "a11ce55", "f00dbab@5", "");
        row("", "1.3.0-gf00dbab", "1.3.0-gf00dbab@1 1.3.0-ga11ce55@2 1.2.4-gbbb1111@3", "1.3.0-ga11ce55");
        row("", "latest", "latest 1.0.0 stable", "");
        row("", "", "1.0.0", "");
        row("semver:~1.0", "1.0.0", "1.0.1 1.1.0 latest", "1.0.1");
        row("semver:*", "1.9", "1.10 1.10.0", "1.10.0");
        row("semver:^1", "1.2.0", "1.0.0 1.1.0", "");
        row("semver:^1", "2.0.0", "1.9.0", "");
        row("semver:^1", "latest", "1.0.0 1.1.0", "1.1.0");
        row("develop-*", "develop-b", "develop-b@1 master-z@2 develop-a@3 master-y@4", "develop-a");
        row("glob:develop-*", "master-z", "develop-b@1 master-z@2", "");
        row("glob:*", "20", "99@0 154@0 20@0", "154");
        row("glob:*", "20", "99 154 20", "154");
        row("glob:*", "99", "99@1 154 20@0", "154");
        row("glob:*", "154", "99@1 20@2", "");
        row("glob:*", "1", "1@1 2@2 latest@3", "2");
        row("glob:latest", "1", "1@1 latest@3", "latest");
        row("glob:main-*", "main-a", "main-a@1 main-junk@broken main-b@3", "main-b");
        row("glob:main-*", "main-a11ce55", "main-f00dbab@5", "");
        row("regexp:^\\d+$", "150", "150@1 154@2 c3d4e5f@3", "154");
        row("regex:rc", "1-rc1", "1-rc1@1 2-rc1-x@2 3@3", "2-rc1-x");
        row("regexp:([", "1", "1@1 2@2", "");
    }

    void picks() {
        QFETCH(QString, pattern);
        QFETCH(QString, current);
        QFETCH(QString, tags);
        QTEST(toQt(rank({.pattern = pattern.toStdString()}, current.toStdString(), tags.toStdString()).pick), "pick");
    }

    void controllersPoliciesOrderByWhatTheyExtract() {
        TagPolicy policy{.filter = "^main-[a-f0-9]+-(?P<n>[0-9]+)", .extract = "$n", .order = Order::Numerical};
        const char* builds = "main-aaa-100 main-ccc-99 other-ddd-200 main-bbb-9";
        COMPARE_TEXT(rank(policy, "main-bbb-9", builds).pick, "main-aaa-100");
        policy.order = Order::Alphabetical;
        policy.extract = "${1}";
        COMPARE_TEXT(rank(policy, "main-bbb-9", builds).pick, "main-ccc-99");
        policy.lowestFirst = true;
        COMPARE_TEXT(rank(policy, "main-bbb-9", builds).pick, "main-aaa-100");
        COMPARE_TEXT(rank({.pattern = "semver:^1", .filter = "^(.*)-alpine$", .extract = "$1"}, "1.0-alpine",
                          "1.1-alpine 1.2 2.0-alpine")
                         .pick,
                     "1.1-alpine");
        COMPARE_TEXT(rank({.ignored = {"1.2.*"}, .order = Order::Semver}, "1.0.0", "1.1.0 1.2.0").pick, "1.1.0");
        COMPARE_TEXT(rank({.order = Order::Alphabetical}, "2024-01", "2024-02 latest").pick, "2024-02");
        COMPARE_TEXT(rank({.order = Order::Digest}, "1.0", "1.0 1.1").pick, "");
    }

    void everyNewerTagHasItsReason() {
        const auto ranking =
            rank({.pattern = "semver:~1.0"}, "1.0.0", "0.9.0 1.0.0 1.0.1 1.0.2 1.0.3-rc.1 1.1.0 edge sha256-ab12.sig");
        COMPARE_TEXT(orderOf(ranking), "1.1.0 1.0.3-rc.1 1.0.2 1.0.1 1.0.0 0.9.0 edge");
        QCOMPARE(ranking.behind, 2U);
        COMPARE_TEXT(reasonFor(ranking, "1.1.0"), "outside semver:~1.0");
        VERIFY_CONTAINS(reasonFor(ranking, "1.0.3-rc.1"), "pre-release");
        COMPARE_TEXT(reasonFor(ranking, "1.0.2"), "");
        COMPARE_TEXT(reasonFor(ranking, "1.0.1"), "1.0.2 is newer");
        COMPARE_TEXT(reasonFor(ranking, "edge"), "not a semantic version");
        VERIFY_CONTAINS(reasonFor(rank({}, "1.25-alpine", "1.27"), "1.27"), "family");
    }

    void aCurrentTagThatTheRegistryLacksKeepsItsPlace() {
        const auto ranking = rank({}, "1.2.0", "1.1.0 1.3.0");
        COMPARE_TEXT(orderOf(ranking), "1.3.0 1.2.0 1.1.0");
        QVERIFY(!ranking.currentIsListed);
    }

    void theOrderOfTheListingDoesNotMatter() {
        auto [tags, dates] =
            repository("1@5 2 3@1 4@5 5 10@2 11@broken 1.0 v1.0.0@7 1.0.0@7 abc1234@3 x latest@9 1.0-rc1");
        std::mt19937 random(1);
        for (const char* pattern : {"", "glob:*", "semver:*"}) {
            const std::string first = orderOf(rankTags({.pattern = pattern}, "3", tags, dates));
            for (int round = 0; round < 20; ++round) {
                std::shuffle(tags.begin(), tags.end(), random);
                COMPARE_TEXT(orderOf(rankTags({.pattern = pattern}, "3", tags, dates)), first);
            }
        }
    }

    void datesAreNeededOnlyWhereNamesDoNotTell() {
        const char* tags = "1.0.0 1.1.0 dev-a dev-b a11ce55 f00dbab 1.0-abc1234 1.0-bcd2345 2.0-cde3456 2.0-def4567";
        COMPARE_TEXT(needed({}, "1.0.0", tags), "");
        COMPARE_TEXT(needed({.pattern = "semver:*"}, "a11ce55", tags), "");
        COMPARE_TEXT(needed({.pattern = "glob:dev-a"}, "dev-a", tags), "");
        COMPARE_TEXT(needed({.pattern = "glob:dev-*"}, "1.0.0", tags), "1.0.0 dev-a dev-b");
        COMPARE_TEXT(needed({}, "a11ce55", tags), "a11ce55 f00dbab");
        COMPARE_TEXT(needed({}, "2.0-cde3456", tags), "2.0-cde3456 2.0-def4567");
    }

    void anInvalidPolicyIsReportedAndMatchesNothing() {
        for (const char* pattern : {"regexp:([", "semver:one", "smever:~1", "glob:", "~1.0"}) {
            const TagPolicy policy{.pattern = pattern, .location = {"web.yaml", 7}};
            VERIFY_FAILS(policy.validate(), "invalid-pattern");
            QCOMPARE(policy.validate().error().location.line, 7);
            QVERIFY(!policy.allows("1.0"));
            QVERIFY(rank(policy, "1.0", "1.0 1.1").problem);
        }
        VERIFY_FAILS(TagPolicy{.filter = "(?=x)"}.validate(), "invalid-pattern");
    }

    void movesAreJudged() {
        const auto judged = [](const char* from, const char* to, const TagPolicy& policy = {}) {
            const Move move = judgeMove(from, to, policy, repository("a11ce55@2 f00dbab@1").dates);
            return std::string(move.downgrade ? "down" : "") + (move.majorJump ? "major" : "");
        };
        COMPARE_TEXT(judged("1.9.0", "1.10.0"), "");
        COMPARE_TEXT(judged("v1.10.0", "1.9.0"), "down");
        COMPARE_TEXT(judged("1.0.0", "1.0.0-rc.1"), "down");
        COMPARE_TEXT(judged("1.25.3", "1.25"), "");
        COMPARE_TEXT(judged("1.9-alpine", "2.0-alpine"), "major");
        COMPARE_TEXT(judged("150", "154"), "");
        COMPARE_TEXT(judged("154", "99"), "down");
        COMPARE_TEXT(judged("2024.12.1", "2025.01.1"), "");
        COMPARE_TEXT(judged("a11ce55", "f00dbab"), "down");
        COMPARE_TEXT(judged("f00dbab", "a11ce55"), "");
        COMPARE_TEXT(judged("1-x-20", "2-x-10", {.filter = "x-(.*)", .extract = "$1", .order = Order::Numerical}),
                     "down");
    }
};

SLIPWAY_TEST(RankingTest)
#include "ranking_test.moc"
