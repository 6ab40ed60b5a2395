#include "support/real_registry.h"

#include "base/process.h"
#include "base/storage.h"
#include "base/text.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QRegularExpression>

#include <memory>

namespace slipway::test {
namespace {

/// Writes to one repository of a registry that wants no login, and remembers the first failure.
class Uploader {
public:
    explicit Uploader(const std::string& repositoryUrl) : m_base(toQt(repositoryUrl)) {
        m_network.setProxy(QNetworkProxy::NoProxy);
    }

    QJsonObject blob(const char* type, const QByteArray& bytes) {
        QJsonObject described = describe(type, bytes);
        const QString session = send("POST", m_base + "/blobs/uploads/", "application/octet-stream", {});
        send("PUT", session + "&digest=" + described["digest"].toString(), "application/octet-stream", bytes);
        return described;
    }

    QJsonObject manifest(const char* type, QJsonObject document, const QString& tag = {}) {
        document["schemaVersion"] = 2;
        document["mediaType"] = type;
        const QByteArray bytes = QJsonDocument(document).toJson();
        QJsonObject described = describe(type, bytes);
        send("PUT", m_base + "/manifests/" + (tag.isEmpty() ? described["digest"].toString() : tag), type, bytes);
        return described;
    }

    Status status() const { return m_status; }

private:
    static QJsonObject describe(const char* type, const QByteArray& bytes) {
        return {{"mediaType", type},
                {"digest", "sha256:" + toQt(fingerprint(bytes.toStdString()))},
                {"size", bytes.size()}};
    }

    /// Gives the reply's Location.
    QString send(const QByteArray& method, const QString& url, const char* type, const QByteArray& body) {
        if (!m_status)
            return {};
        QNetworkRequest request{QUrl(url)};
        request.setRawHeader("Content-Type", type);
        request.setTransferTimeout();
        const std::unique_ptr<QNetworkReply> reply(m_network.sendCustomRequest(request, method, body));
        QEventLoop loop;
        QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
        loop.exec();
        if (reply->error() != QNetworkReply::NoError)
            m_status = fail("push-failed", reply->errorString().toStdString() + ' ' + reply->readAll().toStdString());
        return QString::fromUtf8(reply->rawHeader("Location"));
    }

    QString m_base;
    QNetworkAccessManager m_network;
    Status m_status;
};

QJsonObject pushedPlatform(const std::string& name) {
    const auto parts = toQt(name).split('/');
    QJsonObject platform{{"os", parts.value(0)}, {"architecture", parts.value(1)}};
    if (parts.size() > 2)
        platform["variant"] = parts[2];
    return platform;
}

QByteArray pushedConfig(const PushedImage& image, const std::string& tag, const std::string& platform) {
    QJsonObject labels;
    for (const auto& [name, value] : image.labels)
        labels[toQt(name)] = toQt(value);
    QJsonObject config = pushedPlatform(platform);
    config["created"] = toQt(image.created);
    config["config"] = QJsonObject{{"Env", QJsonArray{"TAG=" + toQt(tag)}}, {"Labels", labels}};
    config["rootfs"] = QJsonObject{{"type", "layers"}, {"diff_ids", QJsonArray()}};
    return QJsonDocument(config).toJson();
}

} // namespace

Status RealRegistry::makeCertificate() const {
    if (QFile::exists(toQt(certificateFile())))
        return {};
    SLIPWAY_CHECK(outputOf(
        {.program = "openssl",
         .arguments = {"req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=Test registry",
                       "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", keyFile(), "-out", certificateFile()}}));
    return {};
}

Status RealRegistry::start(const Guard& guard) {
    stop();
    if (guard.tls || !guard.auth.empty())
        SLIPWAY_CHECK(makeCertificate());
    std::string config = "version: 0.1\nstorage: {filesystem: {rootdirectory: '" + file("images") +
                         "'}, maintenance: {uploadpurging: {enabled: false}}}\nhttp:\n  addr: 127.0.0.1:0\n";
    if (guard.tls)
        config += "  tls: {certificate: '" + certificateFile() + "', key: '" + keyFile() + "', clientcas: [" +
                  (guard.clientCertificate ? '\'' + certificateFile() + '\'' : "") + "]}\n";
    if (!guard.auth.empty())
        config += "auth: " + guard.auth + '\n';
    SLIPWAY_CHECK(storage::replaceFile(file("config.yml"), config));
    QFile::remove(toQt(file("log")));
    // The registry reads REGISTRY_* variables as configuration.
    QProcessEnvironment environment;
    environment.insert("HOME", m_folder.path());
    m_process.setProcessEnvironment(environment);
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardOutputFile(toQt(file("log")));
    m_process.start(toQt(findProgram("docker-registry").value_or("docker-registry")),
                    {"serve", toQt(file("config.yml"))});
    return awaitPort(guard.tls);
}

Status RealRegistry::awaitPort(bool tls) {
    static const QRegularExpression announcement(R"(listening on (127\.0\.0\.1:\d+)\D)");
    std::string log;
    for (const QDeadlineTimer deadline(60'000); !deadline.hasExpired() && m_process.state() != QProcess::NotRunning;) {
        m_process.waitForFinished(10);
        log = storage::readFile(file("log")).value_or("");
        if (const auto found = announcement.match(toQt(log)); found.hasMatch()) {
            m_host = found.captured(1).toStdString();
            m_url = (tls ? "https://" : "http://") + m_host;
            return {};
        }
    }
    return fail("program-failed", "docker-registry did not start: " + log);
}

void RealRegistry::stop() {
    if (m_process.state() == QProcess::NotRunning)
        return;
    m_process.kill();
    m_process.waitForFinished();
}

Result<std::string> RealRegistry::push(const std::string& repository, const std::string& tag,
                                       const PushedImage& image) {
    Uploader uploader(m_url + "/v2/" + repository);
    QJsonObject pushed;
    if (image.platforms.size() == 1) {
        const auto config = uploader.blob("application/vnd.docker.container.image.v1+json",
                                          pushedConfig(image, tag, image.platforms.front()));
        pushed = uploader.manifest("application/vnd.docker.distribution.manifest.v2+json",
                                   {{"config", config}, {"layers", QJsonArray()}}, toQt(tag));
    } else {
        QJsonArray manifests;
        for (const auto& platform : image.platforms) {
            const auto config =
                uploader.blob("application/vnd.oci.image.config.v1+json", pushedConfig(image, tag, platform));
            auto entry = uploader.manifest("application/vnd.oci.image.manifest.v1+json",
                                           {{"config", config}, {"layers", QJsonArray()}});
            entry["platform"] = pushedPlatform(platform);
            manifests.append(entry);
        }
        pushed = uploader.manifest("application/vnd.oci.image.index.v1+json", {{"manifests", manifests}}, toQt(tag));
    }
    SLIPWAY_CHECK(uploader.status());
    return pushed["digest"].toString().toStdString();
}

} // namespace slipway::test
