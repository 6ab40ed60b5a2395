#include "support/test.h"

#include "base/process.h"
#include "base/storage.h"

#include <QFileInfo>
#include <QTemporaryDir>

#include <map>

namespace slipway::test {
namespace {

std::map<QString, Factory>& registeredTests() {
    static std::map<QString, Factory> tests;
    return tests;
}

} // namespace

bool registerTest(const char* file, Factory factory) {
    return registeredTests().emplace(QFileInfo(file).baseName(), std::move(factory)).second;
}

int runTests(int argc, char** argv) {
    QStringList arguments(argv, argv + argc);
    const QString only = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    if (!only.isEmpty() && !registeredTests().contains(only))
        qFatal("there is no test file named %s", qPrintable(only));
    int failures = 0;
    for (const auto& [name, factory] : registeredTests()) {
        if (only.isEmpty() || name == only)
            failures += QTest::qExec(factory().get(), arguments);
    }
    return failures == 0 ? 0 : 1;
}

void isolateFromUser() {
    static const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME",
                             "XDG_CACHE_HOME",
                             "XDG_DATA_HOME",
                             "XDG_STATE_HOME",
                             "DOCKER_CONFIG",
                             "REGISTRY_AUTH_FILE",
                             "SLIPWAY_REGISTRY_MIRROR",
                             "DBUS_SESSION_BUS_ADDRESS",
                             "GIT_DIR",
                             "GIT_CONFIG_GLOBAL",
                             "GIT_AUTHOR_NAME",
                             "GIT_AUTHOR_EMAIL",
                             "GIT_COMMITTER_NAME",
                             "GIT_COMMITTER_EMAIL",
                             "EMAIL",
                             "GNUPGHOME",
                             "SSH_AUTH_SOCK",
                             "http_proxy",
                             "https_proxy",
                             "HTTP_PROXY",
                             "HTTPS_PROXY",
                             "all_proxy",
                             "ALL_PROXY"})
        qunsetenv(name);
    qputenv("HOME", home.path().toUtf8());
    qputenv("XDG_RUNTIME_DIR", home.path().toUtf8());
    qputenv("KUBECONFIG", home.filePath("no-kubeconfig").toUtf8());
    qputenv("GIT_CONFIG_NOSYSTEM", "1");
    qputenv("LC_ALL", "C.UTF-8");
    if (!storage::replaceFile(home.filePath(".gitconfig").toStdString(),
                              "[user]\nname = Operator\nemail = operator@example.com\n[init]\ndefaultBranch = main\n"))
        qFatal("cannot write to %s", qPrintable(home.path()));
}

std::string sourcePath(const std::string& relative) {
    return std::string(SLIPWAY_SOURCE_DIR) + '/' + relative;
}

bool skipsAreFailures() {
    return qEnvironmentVariableIsSet("SLIPWAY_NO_SKIPS");
}

bool hasProgram(const std::string& name) {
    return findProgram(name).has_value();
}

} // namespace slipway::test
