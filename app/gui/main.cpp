#include "base/version.h"
#include "pages/main_window.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QLibraryInfo>
#include <QStandardPaths>
#include <QTranslator>

#include <iostream>

using namespace slipway;

namespace {

constexpr int wrongUsage = 2;

int refuse(const QString& cause, int status) {
    std::cerr << "slipway: " << cause.toStdString() << '\n';
    return status;
}

void describeOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription("Release container images from a git repository.");
    parser.addPositionalArgument("DIR", "The clone to open, or a folder in it.", "[DIR]");
    parser.addOptions({{"demo", "Open a scratch repository to try things on."},
                       {"path", "Read only this folder of the clone.", "SUBDIR"},
                       {"offline", "Contact no registry; use cached tags."},
                       {"registry-mirror", "Ask URL in place of HOST; * stands for every host.", "HOST=URL"},
                       {"version", "Print the version."},
                       {{"h", "help"}, "Print this help."}});
}

/// An exit status if the program has nothing more to do. This needs no display.
std::optional<int> readArguments(QCommandLineParser& parser, int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    if (!parser.parse(QCoreApplication::arguments()))
        return refuse(parser.errorText() + " See slipway --help.", wrongUsage);
    if (parser.isSet("help") || parser.isSet("version")) {
        std::cout << (parser.isSet("help") ? parser.helpText().toStdString()
                                           : std::string("slipway ") + productVersion() + '\n');
        return 0;
    }
    if (parser.positionalArguments().size() + (parser.isSet("demo") ? 1 : 0) > 1)
        return refuse("name one folder, or --demo", wrongUsage);
    for (const QString& rule : parser.values("registry-mirror")) {
        if (const auto valid = RegistrySettings().addMirror(rule.toStdString()); !valid)
            return refuse(QString::fromStdString(valid.error().text()), wrongUsage);
    }
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        return refuse("there is no display to open a window on. slipctl does the same work in a terminal.", 1);
#endif
    return std::nullopt;
}

void installTranslations(QApplication& application) {
    const QString own = QStandardPaths::locate(QStandardPaths::GenericDataLocation, "slipway/translations",
                                               QStandardPaths::LocateDirectory);
    for (const auto& [name, folder] :
         {std::pair("qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath)), std::pair("slipway", own)}) {
        auto* translator = new QTranslator(&application);
        if (!folder.isEmpty() && translator->load(QLocale(), name, "_", folder))
            QApplication::installTranslator(translator);
    }
}

int showWindow(const QCommandLineParser& parser) {
    ui::WindowOptions options{.offline = parser.isSet("offline")};
    for (const QString& rule : parser.values("registry-mirror"))
        options.mirrors.push_back(rule.toStdString());
    ui::MainWindow window(options);
    if (parser.isSet("demo"))
        window.openDemo();
    else if (!parser.positionalArguments().isEmpty() || parser.isSet("path"))
        window.openRepository(parser.positionalArguments().value(0, "."), parser.value("path"));
    window.show();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    QCommandLineParser parser;
    describeOptions(parser);
    if (const auto status = readArguments(parser, argc, argv))
        return *status;

    QApplication application(argc, argv);
    QApplication::setApplicationName("slipway");
    QApplication::setApplicationVersion(productVersion());
    QApplication::setDesktopFileName("slipway");
    installTranslations(application);
    const int status = showWindow(parser);
    ui::Job::waitForAll();
    return status;
}
