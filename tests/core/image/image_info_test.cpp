#include "base/text.h"
#include "image/image_info.h"
#include "support/test.h"

using namespace slipway;

class ImageInfoTest : public QObject {
    Q_OBJECT

    static ImageInfo builtFrom(const char* source, const char* revision) {
        return {
            .labels = {{"org.opencontainers.image.source", source}, {"org.opencontainers.image.revision", revision}}};
    }

private slots:
    void timestampsAreReadAsBuildersWriteThem() {
        COMPARE_TEXT(timestampText(parseTimestamp("2024-03-01T12:00:00.123456789+02:00").value_or(0)),
                     "2024-03-01T10:00:00Z");
        QCOMPARE(parseTimestamp("1970-01-01T00:00:00Z").value_or(-1), 0);
        QVERIFY(!parseTimestamp("0001-01-01T00:00:00Z"));
        QVERIFY(!parseTimestamp("yesterday"));
        COMPARE_TEXT(ageText(0, 3 * 3'600'000), "3 h ago");
    }

    void lostPlatformsAreNamed() {
        const ImageInfo before{.platforms = {"linux/amd64", "linux/arm/v7", "linux/arm64"}};
        COMPARE_TEXT(join(lostPlatforms(before, {.platforms = {"linux/amd64", "linux/arm"}}), " "), "linux/arm64");
        QVERIFY(lostPlatforms(before, {}).empty());
    }

    void onlySoundLabelsMakeALink() {
        const auto link = [](const char* source, const char* revision = "bbbbbbb") {
            return changesUrl(builtFrom(source, "aaaaaaa"), builtFrom(source, revision));
        };
        COMPARE_TEXT(link("https://github.com/shop/web.git"), "https://github.com/shop/web/compare/aaaaaaa...bbbbbbb");
        COMPARE_TEXT(link("https://gitlab.test/a/b/c/"), "https://gitlab.test/a/b/c/-/compare/aaaaaaa...bbbbbbb");
        COMPARE_TEXT(link("file:///etc/passwd"), "");
        COMPARE_TEXT(link("https://github.com/shop/web\"><b>"), "");
        COMPARE_TEXT(link("https://github.com/shop/web", "../../x"), "");
    }
};

SLIPWAY_TEST(ImageInfoTest)
#include "image_info_test.moc"
