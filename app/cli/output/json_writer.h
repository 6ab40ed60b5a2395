#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace slipway::cli {

/// Streams one JSON value to standard output. QJsonDocument would hold a whole fleet in memory and sort its keys.
class JsonWriter {
public:
    JsonWriter() = default;
    JsonWriter(const JsonWriter&) = delete;
    JsonWriter& operator=(const JsonWriter&) = delete;
    ~JsonWriter();

    /// The key is empty for an item of a list, and for the whole value.
    JsonWriter& object(std::string_view key = {}) { return begin(key, '{', '}'); }
    JsonWriter& list(std::string_view key = {}) { return begin(key, '[', ']'); }
    JsonWriter& end();

    JsonWriter& text(std::string_view key, std::string_view value);
    JsonWriter& number(std::string_view key, std::int64_t value) { return literal(key, std::to_string(value)); }
    JsonWriter& boolean(std::string_view key, bool value) { return literal(key, value ? "true" : "false"); }
    JsonWriter& texts(std::string_view key, const std::vector<std::string>& values);
    JsonWriter& texts(std::string_view key, const std::map<std::string, std::string>& values);

private:
    JsonWriter& begin(std::string_view key, char opener, char closer);
    JsonWriter& literal(std::string_view key, std::string_view value);
    void quote(std::string_view text);

    std::string m_buffer;
    std::string m_closers;
    bool m_first = true;
};

} // namespace slipway::cli
