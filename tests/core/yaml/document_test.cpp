#include "base/text.h"
#include "support/test.h"
#include "yaml/document.h"

using namespace slipway;

class DocumentTest : public QObject {
    Q_OBJECT

    static std::string spanOf(const yaml::Node* node) {
        return node->document->text().substr(node->begin, node->end - node->begin);
    }

private slots:
    void spansCountBytesAfterOtherScripts() {
        const auto document =
            yaml::Document::parse("a.yaml", "\xEF\xBB\xBF# 規模 🚀\r\né: [ü, \"x\"]\r\nk: &a !!str v\r\n");
        VERIFY_OK(document);
        COMPARE_TEXT(spanOf(yaml::items(yaml::get((*document)->root(), "é")).back()), "\"x\"");
        COMPARE_TEXT(spanOf(yaml::get((*document)->root(), "k")), "&a !!str v");
        QCOMPARE(yaml::locate(yaml::get((*document)->root(), "k")).line, 3);
    }

    void everyEncodingComesBack() {
        for (const auto encoding : {yaml::Encoding::Utf8, yaml::Encoding::Utf8WithMark, yaml::Encoding::Utf16Little,
                                    yaml::Encoding::Utf16Big}) {
            const auto decoded = yaml::decode(yaml::encode("a: é🚀\n", encoding));
            VERIFY_OK(decoded);
            COMPARE_TEXT(decoded->utf8, "a: é🚀\n");
            QVERIFY(decoded->encoding == encoding);
        }
        VERIFY_FAILS(yaml::decode(std::string("\xFF\xFE"
                                              "a",
                                              3)),
                     "invalid-yaml");
    }

    void ownKeysBeatMergedOnesAndEarlierMergesBeatLater() {
        const auto document =
            yaml::Document::parse("a.yaml", "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {<<: [*a, *b], z: 3}\n");
        COMPARE_TEXT(yaml::flowText(yaml::get((*document)->root(), "c")), "{\"z\": 3, \"x\": 1, \"w\": 2}");
        QVERIFY((*document)->duplicates().empty());
    }

    void aKeyBeforeAMergeThatGivesItIsADuplicate() {
        QCOMPARE((*yaml::Document::parse("a.yaml", "a: &a {x: 1}\nc: {x: 2, <<: *a}\n"))->duplicates().size(), 1U);
    }

    void embeddedNodesKnowTheirLine() {
        const auto outer = yaml::Document::parse("a.yaml", "# one\npatch: |\n  a: 1\n\n  b: 2\n");
        const auto inner = yaml::Document::parseEmbedded(yaml::get((*outer)->root(), "patch"));
        COMPARE_TEXT(yaml::locate(yaml::get((*inner)->root(), "b")).text(), "a.yaml:5");
    }

    void limitsAndConflictsNameTheirCause() {
        VERIFY_FAILS(yaml::Document::parse("a.yaml", std::string(100'000, '[')), "limit");
        std::string bomb = "a0: &a0 [x, x]\n";
        for (int i = 1; i < 40; ++i)
            bomb += QString("a%1: &a%1 [*a%2, *a%2]\n").arg(i).arg(i - 1).toStdString();
        VERIFY_FAILS(yaml::Document::parse("a.yaml", bomb), "limit");
        VERIFY_FAILS(yaml::Document::parse("a.yaml", "a: &a [*a]\n"), "invalid-yaml");
        const auto conflicted =
            yaml::Document::parse("a.yaml", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> other\n");
        VERIFY_FAILS(conflicted, "merge-conflict");
        QCOMPARE(conflicted.error().location.line, 2);
    }

    void tagsThatAnyReaderRetypesAreKnown() {
        for (const char* tag : {"150", "1.10", "1e5", "0123", "0x1f", "1_000", "2024-01-02", "true", "no", "null", "Y",
                                "0o7", "1:30", "12e3", "0b1"})
            QVERIFY2(yaml::isRetyped(tag), tag);
        for (const char* tag : {"1.2.3", "v1", "latest", "1.25-alpine", "b2bf9fa", "e5", "2024-01-02-1"})
            QVERIFY2(!yaml::isRetyped(tag), tag);
    }
};

SLIPWAY_TEST(DocumentTest)
#include "document_test.moc"
