#include "base/diagnostic.h"

#include <algorithm>

namespace slipway {

std::string Location::text() const {
    return line > 0 ? file + ':' + std::to_string(line) : file;
}

std::string severityName(Severity severity) {
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

std::string Diagnostic::explanation() const {
    if (remedy.empty())
        return message;
    if (message.find('\n') != std::string::npos)
        return message + '\n' + remedy;
    return message + (message.ends_with('.') ? " " : ". ") + remedy;
}

std::string Diagnostic::text() const {
    return location.file.empty() ? explanation() : location.text() + ": " + explanation();
}

std::string Diagnostic::compilerLine() const {
    std::string line = severityName(severity) + ": " + explanation();
    std::replace(line.begin(), line.end(), '\n', ' ');
    if (location.file.empty())
        return line;
    return location.file + ':' + std::to_string(std::max(location.line, 1)) + ':' +
           std::to_string(std::max(location.column, 1)) + ": " + line;
}

} // namespace slipway
