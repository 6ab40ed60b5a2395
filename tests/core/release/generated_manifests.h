#pragma once

#include "base/text.h"
#include "yaml/encoding.h"

#include <rapidcheck.h>

namespace slipway::test {

/// A manifest in a random manner, and the same with one container's tag changed. Call it inside a property.
struct GeneratedManifest {
    std::string before;
    std::string after;
    std::string oldTag;
    std::string newTag;
    bool inValues = false; ///< A HelmRelease, whose tag is a scalar of its own.

    static int upTo(int count) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, count)); }
    static std::string oneOf(const std::vector<std::string>& choices) {
        return choices[upTo(static_cast<int>(choices.size()))];
    }

    GeneratedManifest() {
        const std::vector<std::string> typed{"150",   "1.10",       "1e5",  "0123", "0x1f",
                                             "1_000", "2024-01-02", "true", "no",   "null"};
        const std::vector<std::string> words{"v1", "1.2.3", "1.25-alpine", "main_b2bf9fa", "x"};
        const bool newIsTyped = upTo(2) == 0;
        oldTag = oneOf(upTo(2) == 0 ? words : std::vector(typed.begin(), typed.end() - 1));
        newTag = oneOf(newIsTyped ? typed : words);
        RC_PRE(oldTag != newTag);
        inValues = upTo(2) == 0;
        const std::string text = layOut();
        const std::string prefix = inValues ? "" : "r.test:5000/web:";
        const bool getsQuotes = inValues && newIsTyped && m_isPlain;
        const int lineEnds = upTo(3);
        const auto encoding = static_cast<yaml::Encoding>(upTo(4));
        const bool finalNewline = upTo(2) == 0;
        const auto saved = [&](const std::string& value) {
            std::string lines;
            int number = 0;
            for (const char c : replaceAll(finalNewline ? text + '\n' : text, "VALUE", value))
                lines += c == '\n' && (lineEnds == 1 || (lineEnds == 2 && ++number % 2 == 0)) ? std::string("\r\n")
                                                                                              : std::string(1, c);
            return yaml::encode(lines, encoding);
        };
        before = saved(prefix + oldTag);
        after = saved(getsQuotes ? '"' + newTag + '"' : prefix + newTag);
    }

private:
    std::string scalar(const std::string& indent, bool inFlow) {
        const int style = upTo(inFlow ? 3 : 6);
        m_isPlain = style == 0 || style == 3;
        const std::string comment = oneOf({"", " # é VALU"});
        const std::vector<std::string> styles{"VALUE",
                                              "'VALUE'",
                                              "\"VALUE\"",
                                              comment + '\n' + indent + "VALUE",
                                              ">-" + comment + '\n' + indent + "VALUE",
                                              "|-\n" + indent + "VALUE\n"};
        return oneOf({" ", "   ", " &a ", " !!str ", " &a !!str "}) + styles[style] +
               (style < 3 && !inFlow ? comment : "");
    }

    std::string layOut() {
        const std::string step(2 + upTo(3), ' ');
        const std::string two = step + step;
        const bool flow = upTo(3) == 0;
        std::string text = oneOf({"", "---\n", "%YAML 1.1\n---\n", "# Größe, 規模 🚀\n\n", "---\n# empty\n...\n---\n",
                                  "kind: Service\nx: \"r.test:5000/web:v1\"\n---\n"});
        if (inValues) {
            text += "apiVersion: helm.fluxcd.io/v1\nkind: HelmRelease\nmetadata: {name: web}\nspec:\n" + step +
                    "values:\n" + two + "image:";
            text += flow ? " {repository: r.test/web, \"tag\":" + scalar("", true) + " , é: ü}"
                         : '\n' + two + step + "tag:" + scalar(two + two, false) + '\n' + two + step +
                               "repository: r.test/web";
        } else {
            const std::string dash = step + oneOf({"", step});
            text += "apiVersion: v1\nkind: Pod\nmetadata:\n" + step + "name: web\nspec:\n" + step +
                    oneOf({"containers:", "initContainers:"});
            text +=
                flow ? " [{args: [\"🚀\"], name: chart-image, image:" + scalar("", true) + "}]"
                     : '\n' + dash + "- image:" + scalar(dash + "    ", false) + '\n' + dash + "  name:\tchart-image";
        }
        return text + oneOf({"", "\n# end", "\n...", "\n---\nother: >\n  folded\n\n    text"});
    }

    bool m_isPlain = false;
};

} // namespace slipway::test
