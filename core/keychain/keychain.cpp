#include "keychain/keychain.h"

#include "base/storage.h"
#include "base/text.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QThread>
#include <qt6keychain/keychain.h>

#include <algorithm>
#include <future>
#include <mutex>

namespace slipway::keychain {
namespace {

const char* const serviceName = "Slipway registry login";

std::string hostsFile() {
    return storage::configFolder() + "/signed-in";
}

Status listHost(const std::string& host, bool listed) {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    auto names = hosts();
    std::erase(names, host);
    if (listed)
        names.push_back(host);
    return storage::replaceFile(hostsFile(), join(names, "\n") + '\n');
}

// QtKeychain needs an event loop, and always the same one; slipctl's main thread runs none. The thread is never ended,
// since a keychain that hangs would then hang the program's exit.
QObject* keychainThread() {
    static QObject* const anchor = [] {
        auto* thread = new QThread;
        auto* object = new QObject;
        object->moveToThread(thread);
        thread->start();
        return object;
    }();
    return anchor;
}

/// Gives what a reading job read.
Result<QString> runJob(const std::string& host, const std::function<QKeychain::Job*()>& makeJob) {
    // Long enough for the user to unlock the keychain.
    constexpr std::chrono::seconds patience{60};
    const std::string remedy = "Use docker login instead, whose login Slipway finds.";
    const auto promise = std::make_shared<std::promise<Result<QString>>>();
    auto answer = promise->get_future();
    QMetaObject::invokeMethod(keychainThread(), [=] {
        QKeychain::Job* job = makeJob();
        job->setKey(toQt(host));
        job->setInsecureFallback(false);
        QObject::connect(
            job, &QKeychain::Job::finished, job,
            [=] {
                const auto* reading = qobject_cast<QKeychain::ReadPasswordJob*>(job);
                if (job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound)
                    promise->set_value(reading ? reading->textData() : QString());
                else
                    promise->set_value(
                        fail("no-keychain",
                             "the system's keychain cannot be used: " + printable(job->errorString().toStdString()), {},
                             remedy));
            },
            Qt::SingleShotConnection);
        job->start();
    });
    if (answer.wait_for(patience) != std::future_status::ready)
        return fail("no-keychain", "the system's keychain does not answer", {}, remedy);
    return answer.get();
}

} // namespace

std::vector<std::string> hosts() {
    std::vector<std::string> names;
    for (const auto& line : toQt(storage::readFile(hostsFile()).value_or("")).split('\n', Qt::SkipEmptyParts))
        names.push_back(line.trimmed().toStdString());
    return names;
}

std::optional<Credential> find(const std::string& host) {
    const auto names = hosts();
    if (std::find(names.begin(), names.end(), host) == names.end())
        return std::nullopt;
    const auto text = runJob(host, [] { return new QKeychain::ReadPasswordJob(serviceName); });
    const auto stored = QJsonDocument::fromJson(text.value_or(QString()).toUtf8());
    if (!stored["secret"].isString())
        return std::nullopt;
    return Credential{stored["user"].toString().toStdString(), stored["secret"].toString().toStdString(),
                      stored["identityToken"].toBool()};
}

Status save(const std::string& host, const Credential& credential) {
    const QJsonObject stored{{"user", toQt(credential.user)},
                             {"secret", toQt(credential.secret)},
                             {"identityToken", credential.isIdentityToken}};
    SLIPWAY_CHECK(runJob(host, [stored] {
        auto* job = new QKeychain::WritePasswordJob(serviceName);
        job->setTextData(QString::fromUtf8(QJsonDocument(stored).toJson(QJsonDocument::Compact)));
        return job;
    }));
    return listHost(host, true);
}

Status remove(const std::string& host) {
    SLIPWAY_CHECK(listHost(host, false));
    SLIPWAY_CHECK(runJob(host, [] { return new QKeychain::DeletePasswordJob(serviceName); }));
    return {};
}

} // namespace slipway::keychain
