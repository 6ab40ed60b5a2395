#include "base/process.h"
#include "support/test.h"

using namespace slipway;

class ProcessTest : public QObject {
    Q_OBJECT

private slots:
    void argumentsStayText() {
        COMPARE_TEXT(*outputOf({.program = "printf", .arguments = {"%s", "$(echo x); *"}}), "$(echo x); *");
    }

    void inputReachesTheProgram() { COMPARE_TEXT(*outputOf({.program = "cat", .input = "abc"}), "abc"); }

    void failuresNameTheirCause() {
        VERIFY_FAILS(runProcess({.program = "no-such-program"}), "program-missing");
        VERIFY_FAILS(runProcess({.program = "sleep", .arguments = {"600"}, .timeout = std::chrono::milliseconds(20)}),
                     "timed-out");
        COMPARE_TEXT(outputOf({.program = "sh", .arguments = {"-c", "echo no >&2; exit 3"}}).error().message, "no");
    }
};

SLIPWAY_TEST(ProcessTest)
#include "process_test.moc"
