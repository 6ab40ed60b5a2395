#pragma once

#include "base/result.h"

#include <QTest>

#include <functional>
#include <memory>

namespace slipway::test {

using Factory = std::function<std::unique_ptr<QObject>()>;

bool registerTest(const char* file, Factory factory);
/// Runs the test file that the first argument names, or all of them. Further arguments go to Qt Test.
int runTests(int argc, char** argv);
/// Points HOME, the XDG folders, git and kubectl at a scratch folder. Call it before the application exists.
void isolateFromUser();

/// A path below the project's root.
std::string sourcePath(const std::string& relative);
/// Under `.ci/run`, a missing tool is a failure and no reason to skip.
bool skipsAreFailures();
bool hasProgram(const std::string& name);

} // namespace slipway::test

namespace QTest {

template <>
inline char* toString(const std::string& text) {
    return qstrdup(text.c_str());
}

} // namespace QTest

/// Ends a test file; CTest runs it under the file's name.
#define SLIPWAY_TEST(Class)                                                                                            \
    [[maybe_unused]] static const bool registered##Class =                                                             \
        ::slipway::test::registerTest(__FILE__, [] { return std::make_unique<Class>(); });

#define REQUIRE_PROGRAM(name)                                                                                          \
    do {                                                                                                               \
        if (!::slipway::test::hasProgram(name)) {                                                                      \
            if (::slipway::test::skipsAreFailures())                                                                   \
                QFAIL(name " is not installed");                                                                       \
            QSKIP(name " is not installed");                                                                           \
        }                                                                                                              \
    } while (false)

/// Verifies a Result, and shows its error.
#define VERIFY_OK(expression)                                                                                          \
    do {                                                                                                               \
        const auto& verified = (expression);                                                                           \
        QVERIFY2(verified.has_value(), verified ? "" : verified.error().text().c_str());                               \
    } while (false)

#define VERIFY_FAILS(expression, expectedCode)                                                                         \
    do {                                                                                                               \
        const auto& verified = (expression);                                                                           \
        QVERIFY2(!verified.has_value(), "it succeeded");                                                               \
        QVERIFY2(verified.error().code == (expectedCode),                                                              \
                 (verified.error().code + ": " + verified.error().text()).c_str());                                    \
    } while (false)

#define COMPARE_TEXT(actual, expected) QCOMPARE(std::string(actual), std::string(expected))

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string searched(text);                                                                              \
        QVERIFY2(searched.find(part) != std::string::npos, searched.c_str());                                          \
    } while (false)
