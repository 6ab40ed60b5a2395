#include "support/test.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    slipway::test::isolateFromUser();
    const QCoreApplication application(argc, argv);
    return slipway::test::runTests(argc, argv);
}

#if defined(__linux__) && defined(__has_feature)
#if __has_feature(thread_sanitizer)
// ThreadSanitizer 14 takes every clone for a fork, and dies in the one with which Qt starts a process.
extern "C" int glibcClone(int (*start)(void*), void* stack, int flags, void* argument, int* pid) __asm__("__clone");
extern "C" int plainClone(int (*start)(void*), void* stack, int flags, void* argument, int* pid) __asm__("clone");

int plainClone(int (*start)(void*), void* stack, int flags, void* argument, int* pid) {
    return glibcClone(start, stack, flags, argument, pid);
}
#endif
#endif
