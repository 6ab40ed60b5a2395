#include "mock_registry.h"
#include "support/test.h"

using namespace slipway;
using namespace slipway::test;

class VendorsTest : public QObject {
    Q_OBJECT

    static std::string day(int number) { return timestampText(MockRegistry::dayOf(number)); }

    /// `form` for the tags numbered `first` to `last`, with TAG and DATE filled in, and commas between.
    static std::string entries(const std::string& form, int first, int last, std::string (*date)(int) = day) {
        std::vector<std::string> all;
        for (int number = first; number <= last; ++number)
            all.push_back(replaceAll(replaceAll(form, "TAG", 't' + std::to_string(number)), "DATE", date(number)));
        return join(all, ",");
    }

    static void expectDatesWithoutPulls(MockRegistry& registry, const char* name) {
        RegistryClient client(registry.settings());
        VERIFY_OK(client.tags(image(name)));
        const auto dates = client.dates(image(name), {"t1", "t2", "t3", "t4", "t5", "t6"});
        VERIFY_OK(dates);
        QCOMPARE(dates->of("t1").value_or(0), MockRegistry::dayOf(1));
        QCOMPARE(dates->of("t6").value_or(0), MockRegistry::dayOf(6));
        QCOMPARE(registry.count("/manifests/"), 0);
    }

    static std::string listed(const MockRegistry::Quirk& quirk) {
        MockRegistry registry;
        registry.behave(quirk);
        return tagText(RegistryClient(registry.settings()).tags(image("r.test/web")));
    }

    static constexpr const char* six = "t1 t2 t3 t4 t5 t6";

private slots:
    void opaqueAndRelativeLinksAreFollowedAsGiven() {
        COMPARE_TEXT(
            listed([](const MockRequest& request) -> MockReply {
                const QByteArray query = request.url.query(QUrl::FullyEncoded).toLatin1();
                if (query == "last=a%2Bb%2F%3D")
                    return {200, json("{'tags': null}"), {{"Link", "</x>; rel=\"prev\", <list?page=3>; rel=next"}}};
                if (query == "page=3")
                    return {200, json("{'tags': ['a', 'c']}")};
                return {200,
                        json("{'tags': ['c', 'b']}"),
                        {{"Link", "</v2/web/tags/list?last=a%2Bb%2F%3D>; rel=\"next\""}}};
            }),
            "a b c");
    }

    void aFullPageWithoutALinkIsContinued() {
        const std::string tags = listed([](const MockRequest& request) -> MockReply {
            const bool second = parameter(request, "last") == "t199";
            return {200, json("{'tags': [" + (second ? "'z'" : entries("'TAG'", 100, 199)) + "]}")};
        });
        QVERIFY2(tags.starts_with("t100 ") && tags.ends_with("t199 z"), tags.c_str());
    }

    void aRefusedPageSizeIsDropped() {
        COMPARE_TEXT(listed([](const MockRequest& request) {
                         return request.url.hasQuery() ? MockReply{400} : MockReply{200, json("{'tags': ['a']}")};
                     }),
                     "a");
    }

    void aListThatLoopsOrLosesAPageFails() {
        const MockReply page{200, json("{'tags': ['a']}"), {{"Link", "<?page=2>; rel=\"next\""}}};
        VERIFY_CONTAINS(listed([&](const MockRequest&) { return page; }), "does not end");
        VERIFY_CONTAINS(listed([&](const MockRequest& request) {
                            return parameter(request, "page") == "2" ? MockReply{404} : page;
                        }),
                        "registry-error");
    }

    void signaturesAndJunkAreHidden() {
        const std::string hash = "sha256-" + std::string(64, 'a');
        COMPARE_TEXT(listed([&](const MockRequest&) {
                         return MockReply{200, json("{'tags': ['1', '" + hash + ".sig', '" + hash + ".att', '" + hash +
                                                    "', '<b>', 7, 'sha-1234567']}")};
                     }),
                     "1 sha-1234567");
    }

    void dockerHubDatesTagsInBulk() {
        MockRegistry registry;
        registry.add("library/redis", six);
        registry.behave([](const MockRequest& request) -> MockAnswer {
            if (request.url.path() != "/v2/namespaces/library/repositories/redis/tags")
                return std::nullopt;
            const std::string form = "{'name': 'TAG', 'tag_last_pushed': 'DATE'}";
            if (parameter(request, "page") == "1")
                return MockReply{200, json("{'next': 'more', 'results': [" + entries(form, 4, 6) + "]}")};
            return MockReply{200, json("{'next': null, 'results': [" + entries(form, 1, 3) + "]}")};
        });
        expectDatesWithoutPulls(registry, "redis");
    }

    void anOldImageThatWasPushedAgainIsNotTheNewest() {
        MockRegistry registry;
        registry.add("shop/web", six);
        registry.behave([](const MockRequest& request) -> MockAnswer {
            const std::string form = "{'name': 'TAG', 'tag_last_pushed': 'DATE'}";
            const std::string again = entries(form, 1, 1, [](int) { return day(50); });
            const MockReply dates{200, json("{'results': [" + again + ',' + entries(form, 2, 6) + "]}")};
            return request.url.path().contains("namespaces") ? dates : MockAnswer();
        });
        COMPARE_TEXT(pickOf(RegistryClient(registry.settings()).survey({image("shop/web:t2"), {.pattern = "t*"}})),
                     "t6");
        QCOMPARE(registry.count("/manifests/t3") + registry.count("/manifests/t4"), 0);
    }

    void withoutTheVendorsApiTheConfigsTell() {
        MockRegistry registry;
        registry.add("shop/web", six);
        COMPARE_TEXT(pickOf(RegistryClient(registry.settings()).survey({image("shop/web:t2"), {.pattern = "t*"}})),
                     "t6");
        QCOMPARE(registry.count("namespaces"), 1);
    }

    void quayDatesTagsInBulk() {
        MockRegistry registry;
        registry.add("shop/web", six);
        registry.behave([](const MockRequest& request) -> MockAnswer {
            if (request.url.path() != "/api/v1/repository/shop/web/tag/")
                return std::nullopt;
            const bool first = parameter(request, "page") == "1";
            const auto seconds = [](int number) { return std::to_string(MockRegistry::dayOf(number) / 1000); };
            return MockReply{
                200, json(std::string("{'has_additional': ") + (first ? "true" : "false") + ", 'tags': [" +
                          entries("{'name': 'TAG', 'start_ts': DATE}", first ? 4 : 1, first ? 6 : 3, seconds) + "]}")};
        });
        expectDatesWithoutPulls(registry, "quay.io/shop/web");
    }

    void acrDatesTagsInBulkWithATokenForMetadata() {
        MockRegistry registry;
        registry.add("web", six);
        registry.behave([&](const MockRequest& request) -> MockAnswer {
            if (request.url.path() == "/token")
                return MockReply{200, json("{'token': '" + parameter(request, "scope").toStdString() + "'}")};
            const bool isMetadata = request.url.path() == "/acr/v1/web/_tags";
            if (request.headers.value("authorization") !=
                QByteArray("Bearer repository:web:") + (isMetadata ? "metadata_read" : "pull"))
                return registry.challenge();
            const std::string form = "{'name': 'TAG', 'lastUpdateTime': 'DATE'}";
            if (isMetadata && parameter(request, "last").isEmpty())
                return MockReply{200,
                                 json("{'tags': [" + entries(form, 4, 6) + "]}"),
                                 {{"Link", "</acr/v1/web/_tags?last=t4>; rel=\"next\""}}};
            return isMetadata ? MockReply{200, json("{'tags': [" + entries(form, 1, 3) + "]}")} : MockAnswer();
        });
        expectDatesWithoutPulls(registry, "shop.azurecr.io/web");
    }

    void harborIsKnownByItsTokenService() {
        MockRegistry registry;
        registry.add("shop/team/web", six);
        registry.behave([&](const MockRequest& request) -> MockAnswer {
            const QByteArray authorization = request.headers.value("authorization");
            if (request.url.path() == "/token")
                return MockReply{200, json("{'token': 't'}")};
            if (request.url.toEncoded().startsWith("/api/v2.0/projects/shop/repositories/team%252Fweb/artifacts?") &&
                authorization == basic("robot:p"))
                return MockReply{200, json('[' +
                                           entries("{'extra_attrs': {'created': 'DATE'}, 'push_time': "
                                                   "'2030-01-01T00:00:00Z', 'tags': [{'name': 'TAG'}]}",
                                                   1, 6) +
                                           ']')};
            return authorization == "Bearer t" ? MockAnswer() : registry.challenge({}, "harbor-registry");
        });
        const auto login = dockerLogin(registry.host(), "robot:p");
        expectDatesWithoutPulls(registry, "harbor.test/shop/team/web");
    }

    void googlesListingHasTheDates() {
        MockRegistry registry;
        registry.behave([](const MockRequest&) {
            const auto milliseconds = [](int number) { return std::to_string(MockRegistry::dayOf(number)); };
            return MockReply{
                200,
                json("{'tags': [" + entries("'TAG'", 1, 6) + "], 'manifest': {" +
                     entries("'sha256:TAG': {'tag': ['TAG'], 'timeCreatedMs': '0', 'timeUploadedMs': 'DATE'}", 1, 3,
                             milliseconds) +
                     ',' +
                     entries(
                         "'sha256:TAG': {'tag': ['TAG'], 'timeCreatedMs': 'DATE', 'timeUploadedMs': '1900000000000'}",
                         4, 6, milliseconds) +
                     "}}")};
        });
        expectDatesWithoutPulls(registry, "gcr.io/shop/web");
    }

    void aSchemaOneManifestHasItsDateInside() {
        MockRegistry registry;
        const QByteArray digest = "sha256:" + QByteArray(64, 'a');
        registry.behave([&](const MockRequest&) {
            return MockReply{
                200,
                json("{'schemaVersion': 1, 'signatures': [], 'history': [{'v1Compatibility': '{\\'created\\': \\'" +
                     day(3) + "\\', \\'os\\': \\'linux\\', \\'architecture\\': \\'amd64\\'}'}]}"),
                {{"Docker-Content-Digest", digest}}};
        });
        const auto info = RegistryClient(registry.settings()).info(image("quay.io/old/web:1"));
        VERIFY_OK(info);
        QCOMPARE(info->created.value_or(0), MockRegistry::dayOf(3));
        COMPARE_TEXT(info->digest, digest.toStdString());
    }

    void withoutTheDigestHeaderTheBodyIsHashed() {
        MockRegistry registry;
        const std::string digest = registry.images.add({"web", "1"});
        registry.behave([&](const MockRequest& request) {
            auto reply = registry.images.answer(request);
            reply.headers.remove("Docker-Content-Digest");
            return reply;
        });
        COMPARE_TEXT(RegistryClient(registry.settings()).digest(image("r.test/web:1")).value_or(""), digest);
    }

    void attestationsAreNoPlatformAndLabelsStandInForAFixedDate() {
        MockRegistry registry;
        const std::map<std::string, std::string> labels{{"org.opencontainers.image.created", day(9)}};
        registry.images.add({"web",
                             "fixed",
                             "1970-01-01T00:00:00Z",
                             labels,
                             {"unknown/unknown", "linux/arm64/v8", "linux/arm/v7"},
                             77});
        registry.images.add({"web", "dated", day(20), labels});
        RegistryClient client(registry.settings());
        const auto fixed = client.info(image("r.test/web:fixed"));
        VERIFY_OK(fixed);
        COMPARE_TEXT(join(fixed->platforms, " "), "linux/arm/v7 linux/arm64");
        QCOMPARE(fixed->size, 77);
        QCOMPARE(fixed->created.value_or(0), MockRegistry::dayOf(9));
        QCOMPARE(client.info(image("r.test/web:dated")).value_or(ImageInfo()).created.value_or(0),
                 MockRegistry::dayOf(20));
    }
};

SLIPWAY_TEST(VendorsTest)
#include "vendors_test.moc"
