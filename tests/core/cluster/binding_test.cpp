#include "base/storage.h"
#include "base/text.h"
#include "cluster/binding.h"
#include "git/repository.h"
#include "support/scratch_repository.h"
#include "support/test.h"

using namespace slipway;

class BindingTest : public QObject {
    Q_OBJECT

    static std::string file() { return storage::configFolder() + "/contexts.json"; }
    static std::shared_ptr<Project> open(const test::ScratchRepository& clone) {
        return *Project::open({clone.path()});
    }

    const test::ScratchRepository m_clone{{{"web.yaml", test::deploymentYaml("web", "r.test/web:1")}}};

private slots:
    void cleanup() { QFile::remove(toQt(file())); }

    void theStoredFormatStaysReadable() {
        const auto project = open(m_clone);
        VERIFY_OK(storage::replaceFile(file(), "{\"version\": 1, \"clones\": {\"" + project->repository().root() +
                                                   "\": {\"prod\": {\"context\": \"eu\", \"namespace\": \"shop\"},"
                                                   " \"dev\": {\"context\": \"kind\"}}}}"));
        QVERIFY(
            (*cluster::readBindings(*project) == cluster::Bindings{{"prod", {"eu", "shop"}}, {"dev", {"kind", ""}}}));
        const test::ScratchRepository other(test::ScratchRepository::Files{{"a.yaml", ""}});
        QVERIFY(cluster::readBindings(*open(other))->empty());
        VERIFY_OK(cluster::unbind(*project, "prod"));
        QVERIFY((*cluster::readBindings(*project) == cluster::Bindings{{"dev", {"kind", ""}}}));
    }

    void aNewerOrDamagedFileIsLeftAsItIs() {
        const auto project = open(m_clone);
        for (const auto& [bytes, code] : {std::pair{"{\"version\": 2, \"more\": []}", "newer-version"},
                                          std::pair{"{\"version\": 1, \"clo", "damaged-file"}}) {
            VERIFY_OK(storage::replaceFile(file(), bytes));
            VERIFY_FAILS(cluster::readBindings(*project), code);
            VERIFY_FAILS(cluster::unbind(*project, "prod"), code);
            COMPARE_TEXT(*storage::readFile(file()), bytes);
        }
    }
};

SLIPWAY_TEST(BindingTest)
#include "binding_test.moc"
