#include "driver/driver.h"
#include "support/test.h"

#include <QApplication>

int main(int argc, char** argv) {
    slipway::test::prepareForWindows();
    const QApplication application(argc, argv);
    return slipway::test::runTests(argc, argv);
}
