#include "yaml/encoding.h"

#include "base/text.h"

#include <QStringConverter>

namespace slipway::yaml {
namespace {

constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

QStringConverter::Encoding converterFor(Encoding encoding) {
    return encoding == Encoding::Utf16Little ? QStringConverter::Utf16LE : QStringConverter::Utf16BE;
}

} // namespace

Result<DecodedText> decode(std::string bytes) {
    if (bytes.starts_with(utf8Mark))
        return DecodedText{bytes.substr(utf8Mark.size()), Encoding::Utf8WithMark};
    if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF"))
        return DecodedText{std::move(bytes)};
    const auto encoding = bytes[0] == '\xFF' ? Encoding::Utf16Little : Encoding::Utf16Big;
    QStringDecoder decoder(converterFor(encoding));
    DecodedText text{QString(decoder(QByteArray::fromStdString(bytes))).toStdString(), encoding};
    if (encode(text.utf8, encoding) != bytes)
        return fail("invalid-yaml", "the file starts as UTF-16 but is not valid UTF-16", {}, "Save it as UTF-8.");
    return text;
}

std::string encode(std::string utf8, Encoding encoding) {
    if (encoding == Encoding::Utf8)
        return utf8;
    if (encoding == Encoding::Utf8WithMark)
        return utf8.insert(0, utf8Mark);
    QStringEncoder encoder(converterFor(encoding));
    return QByteArray(encoder(QChar(QChar::ByteOrderMark) + toQt(utf8))).toStdString();
}

} // namespace slipway::yaml
