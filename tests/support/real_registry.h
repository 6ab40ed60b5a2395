#pragma once

#include "base/result.h"

#include <QProcess>
#include <QTemporaryDir>

#include <map>
#include <vector>

namespace slipway::test {

struct PushedImage {
    std::string created = "2024-01-01T12:00:00Z";
    std::map<std::string, std::string> labels;
    /// Several make an OCI index; one makes a Docker manifest.
    std::vector<std::string> platforms = {"linux/amd64", "linux/arm64"};
};

/// Debian's `docker-registry` on a free port of 127.0.0.1. Start the test with `REQUIRE_PROGRAM("docker-registry")`.
class RealRegistry {
public:
    struct Guard {
        bool tls = false;               ///< With a certificate that only `certificateFile` vouches for.
        std::string auth;               ///< The `auth` section of the registry's configuration, as a YAML flow mapping.
        bool clientCertificate = false; ///< Clients have to present the registry's own certificate.
    };

    ~RealRegistry() { stop(); }

    /// Open to all, over plain HTTP.
    Status start() { return start({}); }
    /// Starts again, on another port and with the images that it had.
    Status start(const Guard& guard);
    void stop();
    /// Gives the digest. The registry has to be open to all.
    Result<std::string> push(const std::string& repository, const std::string& tag, const PushedImage& image = {});

    /// `127.0.0.1:PORT`
    const std::string& host() const { return m_host; }
    const std::string& url() const { return m_url; }
    /// Self-signed, for 127.0.0.1. It is made by the first start with a guard.
    std::string certificateFile() const { return file("certificate.pem"); }
    std::string keyFile() const { return file("key.pem"); }

private:
    std::string file(const char* name) const { return m_folder.filePath(name).toStdString(); }
    Status makeCertificate() const;
    Status awaitPort(bool tls);

    QTemporaryDir m_folder;
    QProcess m_process;
    std::string m_host;
    std::string m_url;
};

} // namespace slipway::test
