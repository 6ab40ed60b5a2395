#include "base/process.h"
#include "mock_registry.h"
#include "support/real_registry.h"
#include "support/test.h"

using namespace slipway;
using namespace slipway::test;

/// Against Debian's docker-registry.
class RealRegistryTest : public QObject {
    Q_OBJECT

    ImageRef web(const std::string& version = {}) const { return image(m_registry.host() + "/shop/web" + version); }

    HomeFile trustCertificate() const {
        return {toQt(".docker/certs.d/" + m_registry.host() + "/ca.crt"),
                QByteArray::fromStdString(storage::readFile(m_registry.certificateFile()).value_or(""))};
    }

    /// A token as the registry wants it: a JWT, signed with the key of a certificate that it trusts.
    QByteArray signedToken(const QString& repository) const {
        const auto encoded = [](const QByteArray& bytes) {
            return bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
        };
        const std::string pem = storage::readFile(m_registry.certificateFile()).value_or("");
        const std::string certificate = toQt(pem).section("-----", 2, 2).remove('\n').toStdString();
        const std::string access = repository.isEmpty() ? ""
                                                        : "{'type': 'repository', 'name': '" +
                                                              repository.toStdString() + "', 'actions': ['pull']}";
        const QByteArray content =
            encoded(json("{'typ': 'JWT', 'alg': 'RS256', 'x5c': ['" + certificate + "']}")) + '.' +
            encoded(json("{'iss': 'test', 'aud': 'registry', 'sub': 'ada', 'exp': " +
                         std::to_string(currentTime() / 1000 + 600) + ", 'access': [" + access + "]}"));
        const auto signature = outputOf({.program = "openssl",
                                         .arguments = {"dgst", "-sha256", "-sign", m_registry.keyFile()},
                                         .input = content.toStdString()});
        return content + '.' + encoded(QByteArray::fromStdString(signature.value_or("")));
    }

    RealRegistry m_registry;
    std::string m_indexDigest;

private slots:
    void initTestCase() {
        REQUIRE_PROGRAM("docker-registry");
        REQUIRE_PROGRAM("openssl");
        VERIFY_OK(m_registry.start());
        const auto pushed = m_registry.push(
            "shop/web", "b", {"2024-01-01T00:00:00Z", {{"org.opencontainers.image.revision", "abc1234"}}});
        VERIFY_OK(pushed);
        m_indexDigest = *pushed;
        VERIFY_OK(m_registry.push("shop/web", "a", {"2024-02-01T00:00:00Z", {}, {"linux/amd64"}}));
    }

    void plainHttpOnLoopback() {
        RegistryClient client;
        COMPARE_TEXT(tagText(client.tags(web())), "a b");
        COMPARE_TEXT(client.digest(web(":b")).value_or(""), m_indexDigest);
        COMPARE_TEXT(pickOf(client.survey({web(":b"), {.pattern = "glob:*"}})), "a");
        const auto infos = client.info({web('@' + m_indexDigest), web(":a"), web(":c")});
        VERIFY_OK(infos[0]);
        VERIFY_OK(infos[1]);
        COMPARE_TEXT(infos[0]->revision(), "abc1234");
        COMPARE_TEXT(join(lostPlatforms(*infos[0], *infos[1]), " "), "linux/arm64");
        VERIFY_FAILS(infos[2], "no-such-tag");
        VERIFY_FAILS(client.tags(web("site")), "no-such-repository");
    }

    void tlsWithAPrivateAuthority() {
        VERIFY_OK(m_registry.start({.tls = true}));
        RegistryClient client;
        VERIFY_FAILS(client.tags(web()), "untrusted-certificate");
        {
            const auto authority = trustCertificate();
            COMPARE_TEXT(tagText(client.tags(web())), "a b");
        }
        const Variable file("SSL_CERT_FILE", m_registry.certificateFile().c_str());
        COMPARE_TEXT(tagText(RegistryClient().tags(web())), "a b");
    }

    void clientCertificate() {
        VERIFY_OK(m_registry.start({.tls = true, .clientCertificate = true}));
        const auto authority = trustCertificate();
        VERIFY_FAILS(RegistryClient().tags(web()), "unreachable");
        const QString stem = toQt(".config/slipway/certs.d/" + m_registry.host() + "/client");
        const HomeFile certificate(stem + ".cert",
                                   storage::readFile(m_registry.certificateFile()).value_or("").c_str());
        const HomeFile key(stem + ".key", storage::readFile(m_registry.keyFile()).value_or("").c_str());
        COMPARE_TEXT(tagText(RegistryClient().tags(web())), "a b");
    }

    void passwordLogin() {
        REQUIRE_PROGRAM("htpasswd");
        const auto line = outputOf({.program = "htpasswd", .arguments = {"-nbB", "-C", "4", "ada", "pass:word"}});
        VERIFY_OK(line);
        const HomeFile passwords("htpasswd", line->c_str());
        VERIFY_OK(
            m_registry.start({true, "{htpasswd: {realm: test, path: '" + passwords.path().toStdString() + "'}}"}));
        const auto authority = trustCertificate();
        RegistryClient client;
        VERIFY_FAILS(client.tags(web()), "not-signed-in");
        VERIFY_FAILS(client.signIn(web(), {"ada", "wrong"}), "not-signed-in");
        VERIFY_OK(client.signIn(web(), {"ada", "pass:word"}));
        COMPARE_TEXT(tagText(client.tags(web())), "a b");
        client.forgetLogins();
        VERIFY_FAILS(client.digest(web(":b")), "not-signed-in");
        const auto login = dockerLogin(m_registry.host(), "ada:pass:word");
        COMPARE_TEXT(client.digest(web(":b")).value_or(""), m_indexDigest);
    }

    void tokenLogin() {
        MockRegistry service;
        service.behave([&](const MockRequest& request) {
            const bool known = request.headers.value("authorization") == basic("ada:secret");
            const QString repository = known ? parameter(request, "scope").section(':', 1, 1) : QString();
            return MockReply{200,
                             json("{'expires_in': 300, 'token': '" + signedToken(repository).toStdString() + "'}")};
        });
        VERIFY_OK(
            m_registry.start({true, "{token: {issuer: test, service: registry, realm: '" + service.url().toStdString() +
                                        "/token', rootcertbundle: '" + m_registry.certificateFile() + "'}}"}));
        const auto authority = trustCertificate();
        RegistryClient client;
        VERIFY_FAILS(client.tags(web()), "not-signed-in");
        const auto login = dockerLogin(m_registry.host(), "ada:secret");
        COMPARE_TEXT(pickOf(client.survey({web(":b"), {.pattern = "glob:*"}})), "a");
    }
};

SLIPWAY_TEST(RealRegistryTest)
#include "real_registry_test.moc"
