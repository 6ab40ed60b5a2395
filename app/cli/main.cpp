#include "base/memory.h"
#include "cli/commands/commands.h"
#include "cli/output/terminal.h"
#include "cli/run.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    using namespace slipway::cli;
    slipway::preferLargePages();
    const QCoreApplication application(argc, argv);
    std::vector<std::string> words;
    for (const QString& argument : QCoreApplication::arguments().mid(1))
        words.push_back(argument.toStdString());
    prepareTerminal();
    if (!words.empty() && words.front() == "__complete") {
        printCompletions({words.begin() + 1, words.end()});
        return 0;
    }
    return static_cast<int>(runCommandLine(words));
}
