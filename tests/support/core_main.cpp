#include "support/test.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    slipway::test::isolateFromUser();
    const QCoreApplication application(argc, argv);
    return slipway::test::runTests(argc, argv);
}
