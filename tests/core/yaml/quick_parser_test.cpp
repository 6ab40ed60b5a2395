#include "support/parser_agreement.h"
#include "support/test.h"

#include <random>

using namespace slipway;
using test::QuickParse;

class QuickParserTest : public QObject {
    Q_OBJECT

private slots:
    void readsTheUsualStylesAsLibyamlDoes() {
        for (const char* text :
             {"", "# only\n", "---\n---\na: 1\n---\n", "a:\n- b\n-\n- - c\n  - d: e\n    f:\ng: h # i\n",
              "a: one\n  two\n\n  three\nb: x#y:z", "é: [ü, {k: 'it''s', \"l\": \"a\\\"\\n\"}, ]\n",
              "a: |-\n  x\n\n   y\n\n# c\nb: >+\n  p\n  q\n\n   r\n\nc: |\n  end",
              "a: \"one \n\n  two\\\n   \\ three\"\n", "  a:\n    r.test/web:1\n  b: {image: r.test/web:1}\n"})
            QVERIFY2(test::compareParsers(text) == QuickParse::Agrees, text);
    }

    void leavesTheRestToLibyaml() {
        for (const char* text : {"a: &x 1\n", "a: !!str 1\n", "a: 1\r\n", "a:\t1\n", "a: b: c\n", "a: [1,\n 2]\n",
                                 "a: 1\n b: 2\n", "a: 'open\n", "? a\n", "%YAML 1.1\n---\na: 1\n", "a: \xff\n"})
            QVERIFY2(test::compareParsers(text) == QuickParse::LeftToLibyaml, text);
    }

    void neverDiffersOnRandomTexts() {
        const std::vector<std::string> words{"a: ", "b:", "\n", "\n",   "\n  ", "\n ", "\n    ", "- ", "-", " ",
                                             "x",   "é",  "#",  " # c", "'",    "\"",  "\\",     "|",  ">", "+",
                                             "[",   "]",  "{",  "}",    ", ",   ":",   "---",    "?"};
        std::mt19937 random(1);
        int agreed = 0;
        for (int round = 0; round < 40'000; ++round) {
            std::string text = "k: ";
            for (auto length = random() % 12; length > 0; --length)
                text += words[random() % words.size()];
            const QuickParse verdict = test::compareParsers(text);
            QVERIFY2(verdict != QuickParse::Differs, text.c_str());
            agreed += verdict == QuickParse::Agrees ? 1 : 0;
        }
        QVERIFY(agreed > 4'000);
    }
};

SLIPWAY_TEST(QuickParserTest)
#include "quick_parser_test.moc"
