#include "base/storage.h"
#include "base/text.h"
#include "keychain/keychain.h"
#include "support/test.h"

#include <QDir>
#include <QDirIterator>

using namespace slipway;

class KeychainTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
#if defined(Q_OS_MACOS) || defined(Q_OS_WIN)
        QSKIP("this system always has a keychain, and it is the user's own");
#endif
        // A bus that does not exist, so that none is started and the user's own is not found.
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + QDir::home().filePath("no-bus").toUtf8());
    }

    void withoutAKeychainTheSecretIsStoredNowhere() {
        VERIFY_FAILS(keychain::save("r.test", {"ada", "hunter2"}), "no-keychain");
        QVERIFY(keychain::hosts().empty());
        for (QDirIterator files(QDir::homePath(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             files.hasNext();)
            QVERIFY(!contains(storage::readFile(files.next().toStdString()).value_or(""), "hunter2"));
    }

    void aLoginWhoseKeychainIsGoneIsMissing() {
        VERIFY_OK(storage::replaceFile(storage::configFolder() + "/signed-in", "a.test\nb.test\n"));
        QVERIFY(!keychain::find("a.test"));
        VERIFY_FAILS(keychain::remove("a.test"), "no-keychain");
        COMPARE_TEXT(join(keychain::hosts(), " "), "b.test");
    }
};

SLIPWAY_TEST(KeychainTest)
#include "keychain_test.moc"
