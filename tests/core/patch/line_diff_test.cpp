#include "patch/line_diff.h"
#include "support/test.h"
#include "yaml/encoding.h"

#include <QRandomGenerator>

using namespace slipway;

class LineDiffTest : public QObject {
    Q_OBJECT

    static std::string sideOf(const FileDiff& diff, DiffLine::Kind leftOut) {
        std::string text;
        for (const auto& line : diff.lines) {
            if (line.kind != leftOut)
                text += diff.text(line);
        }
        return text;
    }

    static std::string marked(std::string_view line, std::string_view other) {
        std::string text;
        for (const auto& range : changedRanges(line, other))
            text += '[' + std::string(line.substr(range.begin, range.end - range.begin)) + ']';
        return text;
    }

private slots:
    void pairsReplacedLines() {
        const auto diff = diffLines({"f", "a\nb\nc\n", "a\nB\nnew\nc\n"});
        QCOMPARE(diff.lines.size(), 5U);
        QCOMPARE(diff.lines[1].partner, 2);
        QCOMPARE(diff.lines[2].partner, 1);
        QCOMPARE(diff.lines[3].partner, -1);
        QCOMPARE(diff.lines[4].oldNumber, 3);
        QCOMPARE(diff.lines[4].newNumber, 4);
        QCOMPARE(diff.added, 2);
        QCOMPARE(diff.removed, 1);
    }

    void bothSidesCanBeReadBack() {
        QRandomGenerator random(1);
        const auto randomText = [&] {
            std::string text;
            for (int i = random.bounded(14); i > 0; --i)
                text += "ab\n\n\r"[random.bounded(5)];
            return text;
        };
        for (int round = 0; round < 2000; ++round) {
            const FileChange change{"f", randomText(), randomText()};
            const auto diff = diffLines(change);
            COMPARE_TEXT(sideOf(diff, DiffLine::Kind::Added), change.before);
            COMPARE_TEXT(sideOf(diff, DiffLine::Kind::Removed), change.after);
        }
    }

    void readsUtf16() {
        const auto wide = [](const char* text) { return yaml::encode(text, yaml::Encoding::Utf16Little); };
        const auto diff = diffLines({"f", wide("a: 1\nb: 2\n"), wide("a: 1\nb: 3\n")});
        COMPARE_TEXT(diff.text(diff.lines.back()), "b: 3\n");
    }

    void marksWholeTokens() {
        COMPARE_TEXT(marked("image: r.test/web:1.9.0 # x", "image: r.test/web:1.9.1 # x"), "[1.9.0]");
        COMPARE_TEXT(marked("{a: 1, b: 2, c: 3}", "{a: 4, b: 2, c: 5}"), "[1][3]");
        COMPARE_TEXT(marked("tag: \"1.10\"", "tag: 1.9"), "[\"1.10\"]");
        COMPARE_TEXT(marked("a\r\n", "a\n"), "[\r]");
    }
};

SLIPWAY_TEST(LineDiffTest)
#include "line_diff_test.moc"
