#include "base/text.h"
#include "patch/change_set.h"
#include "patch/witness.h"
#include "support/test.h"

using namespace slipway;

class ChangeSetTest : public QObject {
    Q_OBJECT

    using Edit = std::function<Status(ChangeSet&, const yaml::Document&)>;

    /// The edited text if the witness accepts it, else the error's code.
    static std::string edited(const std::string& text, const Edit& edit) {
        const auto document = yaml::Document::parse("a.yaml", text);
        ChangeSet changes;
        const auto files = edit(changes, **document).and_then([&] { return changes.finish(); });
        if (!files)
            return files.error().code;
        const auto seen = witness(files->at(0));
        return seen ? files->front().after : seen.error().text() + '\n' + files->front().after;
    }

    static std::string set(const std::string& text, const std::string& value) {
        return edited(text, [&](ChangeSet& changes, const yaml::Document& d) {
            return changes.set(yaml::get(d.root(), "k"), value);
        });
    }

    static std::string merged(const std::string& text, const Fragment& fragment) {
        return edited(text, [&](ChangeSet& changes, const yaml::Document& d) { return changes.merge(d, fragment); });
    }

    static std::string without(const std::string& text, const std::vector<yaml::Path>& paths) {
        return edited(text, [&](ChangeSet& changes, const yaml::Document& d) -> Status {
            for (const auto& path : paths)
                SLIPWAY_CHECK(changes.remove(yaml::at(d.root(), path), path.size() == 3));
            return {};
        });
    }

    static Fragment pair(const yaml::Path& path) { return Fragment::nested(path, Fragment::string("v")); }
    static Fragment entry() {
        return Fragment::map(
            {{"l", Fragment::list({Fragment::map({{"name", Fragment::string("n1")}, {"t", Fragment::string("1")}})})}});
    }

private slots:
    void itemsGoBeforeOthersAndTheirComments() {
        const auto inserted = [](const std::string& text, std::size_t index) {
            return edited(text, [&](ChangeSet& changes, const yaml::Document& d) {
                const yaml::Node* list = yaml::get(d.root(), "l");
                return changes.insert(list, index, pair({"x"})).and_then([&] {
                    return changes.insert(list, index, pair({"z"}));
                });
            });
        };
        COMPARE_TEXT(inserted("l: # of l\r\n# of a\r\n- a\r\n", 0),
                     "l: # of l\r\n- x: v\r\n- z: v\r\n# of a\r\n- a\r\n");
        COMPARE_TEXT(inserted("l:\n  - a\n  # of b\n  - b", 1), "l:\n  - a\n  - x: v\n  - z: v\n  # of b\n  - b");
        COMPARE_TEXT(inserted("l: [a, b]\n", 1), "l: [a, {x: v}, {z: v}, b]\n");
        COMPARE_TEXT(inserted("l: [a]\n", 1), "l: [a, {x: v}, {z: v}]\n");
    }

    void scalarsKeepTheirStyle() {
        COMPARE_TEXT(set("k: a # c\n", "b"), "k: b # c\n");
        COMPARE_TEXT(set("# c\rj: 1\rk: a\r", "b"), "# c\rj: 1\rk: b\r");
        COMPARE_TEXT(set("k: 'a'", "1.10"), "k: '1.10'");
        COMPARE_TEXT(set("k: &x !!str a\n", "150"), "k: &x !!str \"150\"\n");
        COMPARE_TEXT(set("k: \"r\\/w\\x3a1\"\n", "r/w:2"), "k: \"r\\/w\\x3a2\"\n");
        COMPARE_TEXT(set("k: \"web:\\\n  1\"\n", "web:22"), "k: \"web:\\\n  22\"\n");
        COMPARE_TEXT(set("k: >- # c\n  a\n\nz: 1\n", "150"), "k: >- # c\n  150\n\nz: 1\n");
        COMPARE_TEXT(set("{k: web}", "web:1"), "{k: \"web:1\"}");
        COMPARE_TEXT(set("k:\nz: 1\n", "no"), "k: \"no\"\nz: 1\n");
        COMPARE_TEXT(set("k: 'a'\n", "it's\nso"), "k: \"it's\\nso\"\n");
    }

    void additionsFollowTheFilesManner() {
        COMPARE_TEXT(merged("a:\n    b: 1\n", pair({"c", "d"})), "a:\n    b: 1\nc:\n    d: v\n");
        COMPARE_TEXT(merged("a:\r\n  -   x: 1", entry()), "a:\r\n  -   x: 1\r\nl:\r\n  -   name: n1\r\n      t: \"1\"");
        COMPARE_TEXT(merged("l:\n- name: m # own\n  # also own\n\n# next\nz: 1\n", entry()),
                     "l:\n- name: m # own\n  # also own\n- name: n1\n  t: \"1\"\n\n# next\nz: 1\n");
        COMPARE_TEXT(merged("l: [ ]\n", entry()), "l: [{name: n1, t: \"1\"} ]\n");
        COMPARE_TEXT(merged("l: null # c\nz: 1\n", entry()), "l: # c\n- name: n1\n  t: \"1\"\nz: 1\n");
        COMPARE_TEXT(merged("{\n\t\"a\": 1\n}\n", pair({"b"})), "{\n\t\"a\": 1,\n\t\"b\": \"v\"\n}\n");
        COMPARE_TEXT(merged("a: |\n  text\n\n", pair({"b"})), "a: |\n  text\nb: v\n\n");
        COMPARE_TEXT(merged("a: |+\n  text\n\n", pair({"b"})), "a: |+\n  text\n\nb: v\n");
        COMPARE_TEXT(merged("# nothing yet\n", pair({"b"})), "# nothing yet\nb: v\n");
        COMPARE_TEXT(merged("---\n", pair({"b"})), "---\nb: v\n");
    }

    void innerAdditionsComeBeforeOuterOnes() {
        Fragment both = pair({"z"});
        both.merge(pair({"a", "c"}));
        COMPARE_TEXT(merged("a:\n  b: 1\n", both), "a:\n  b: 1\n  c: v\nz: v\n");
    }

    void removalsLeaveTheNeighbours() {
        COMPARE_TEXT(without("a: 1\n# of b\nb: 2 # gone\nc: 3", {{"c"}}), "a: 1\n# of b\nb: 2 # gone");
        COMPARE_TEXT(without("a: 1\r\nb: 2 # gone\r\n# of c\r\nc: 3\r\n", {{"a"}, {"b"}}), "# of c\r\nc: 3\r\n");
        COMPARE_TEXT(without("- a: 1\n  b: 2\n", {{"0", "a"}}), "- b: 2\n");
        COMPARE_TEXT(without("{a: 1, b: 2, c: 3}", {{"a"}, {"c"}}), "{b: 2}");
        COMPARE_TEXT(without("l:\n- a\n- b\nz: 1\n", {{"l", "0"}}), "l:\n- b\nz: 1\n");
        COMPARE_TEXT(without("l:\n- a\nz: 1\n", {{"l", "0"}}), "l:\n  []\nz: 1\n");
        COMPARE_TEXT(without("m:\n  name: x\n  notes:\n    a: 1\nz: 1\n", {{"m", "notes", "a"}}),
                     "m:\n  name: x\nz: 1\n");
    }

    void embeddedYamlIsEditedInPlace() {
        const auto add = [](const std::string& text) {
            yaml::DocumentPtr inner;
            return edited(text, [&](ChangeSet& changes, const yaml::Document& d) {
                inner = *yaml::Document::parseEmbedded(yaml::get(d.root(), "p"));
                return changes.merge(*inner, pair({"a", "c"}));
            });
        };
        COMPARE_TEXT(add("p: |\r\n    a:\r\n      b: 1\r\nz: 1\r\n"),
                     "p: |\r\n    a:\r\n      b: 1\r\n      c: v\r\nz: 1\r\n");
        COMPARE_TEXT(add("p: \"a:\\n  b: 1\\n\"\n"), "p: \"a:\\n  b: 1\\n  c: v\\n\"\n");
    }

    void ambiguousOrSealedPlacesAreRefused() {
        COMPARE_TEXT(set("k: a\nk: b\n", "c"), "duplicate-key");
        COMPARE_TEXT(set("k: a\nsops: {mac: x}\n", "c"), "sops");
        COMPARE_TEXT(set("k: a\nsops: {mac: x, mac_only_encrypted: true}\n", "c"),
                     "k: c\nsops: {mac: x, mac_only_encrypted: true}\n");
        COMPARE_TEXT(edited("k: a\n",
                            [](ChangeSet& changes, const yaml::Document& d) {
                                return changes.set(yaml::get(d.root(), "k"), "b").and_then([&] {
                                    return changes.set(yaml::get(d.root(), "k"), "c");
                                });
                            }),
                     "conflicting-edits");
    }

    void theWitnessSeesEveryOtherChange() {
        const auto judge = [](const std::string& after) {
            return witness({"a.yaml",
                            "k: a\nn: \"1\"\nl: [x]\n---\nz: 1\n",
                            after,
                            false,
                            {{{Intent::Kind::Set, 0, {"k"}, "150"}}}});
        };
        VERIFY_OK(judge("k: \"150\"\nn: \"1\"\nl: [x]\n---\nz: 1\n"));
        for (const char* after : {"k: 150\nn: \"1\"\nl: [x]\n---\nz: 1\n", "k: a\nn: \"1\"\nl: [x]\n---\nz: 1\n",
                                  "k: '150'\nn: 1\nl: [x]\n---\nz: 1\n", "k: '150'\nn: \"1\"\nl: [x, x]\n---\nz: 1\n",
                                  "k: '150'\nl: [x]\n---\nz: 1\n", "k: '150'\nn: \"1\"\nl: [x]\n---\nz: 2\n",
                                  "k: '150'\nn: \"1\"\nl: [x]\n", "k: '150\n"})
            VERIFY_FAILS(judge(after), "proof-failed");
    }
};

SLIPWAY_TEST(ChangeSetTest)
#include "change_set_test.moc"
