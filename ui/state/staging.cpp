#include "state/staging.h"

#include <QPointer>

#include <unordered_set>

namespace slipway::ui {

Staging::Staging(const Clone& clone, std::optional<StoredFile> file) : m_clone(clone), m_file(std::move(file)) {
    if (!m_file)
        return;
    m_loading.start([file = *m_file](const Cancel&) { return file.load().map(&Draft::fromJson); },
                    [this](Result<Draft> stored) {
                        if (!stored) {
                            emit storageFailed(stored.error());
                        } else if (!stored->isEmpty() && m_drafts.size() == 1) {
                            m_drafts = {std::make_shared<Draft>(std::move(*stored))};
                            emit changed();
                            emit restored();
                        }
                    });
}

Staging::~Staging() {
    retire(std::make_shared<std::vector<DraftPtr>>(std::move(m_drafts)));
}

std::size_t Staging::pick(const std::vector<ContainerRef>& containers, const ImageRef& image, bool named) {
    const std::string repository = image.repository();
    const auto runsIt = [&](const Container& container) {
        return container.image.name == image.name || container.image.repository() == repository;
    };
    Request request;
    std::set<ChangeKey> there;
    std::unordered_set<const Workload*> seen;
    for (const auto& chosen : containers) {
        if (!runsIt(*chosen.container) || !seen.insert(chosen.workload).second)
            continue;
        for (const auto& container : chosen.workload->containers) {
            if (!runsIt(container))
                continue;
            ContainerKey key = ContainerRef{chosen.environment, chosen.workload, &container}.key();
            if (container.image.tag == image.tag && (image.digest.empty() || container.image.digest == image.digest))
                there.insert({std::move(key)});
            else
                request.images.push_back({std::move(key), image.tag, image.digest, named});
        }
    }
    const std::size_t count = request.images.size() + there.size();
    // A double click picks twice, and must not take two steps to undo.
    const bool isNews = std::any_of(there.begin(), there.end(),
                                    [&](const ChangeKey& key) { return draft()->stagedOn.contains(key.target); }) ||
                        std::any_of(request.images.begin(), request.images.end(), [&](const ImageWish& wish) {
                            const ImageWish* staged = draft()->wishFor(wish.key);
                            return !staged || staged->tag != wish.tag || staged->digest != wish.digest;
                        });
    if (isNews) {
        Draft next = *draft();
        next.remove(there);
        if (!request.images.empty())
            next.merge(std::move(request), *m_clone.inventory());
        push(std::move(next));
    }
    return count;
}

void Staging::add(Request request, const std::string& source) {
    Draft next = *draft();
    next.merge(std::move(request), *m_clone.inventory(), source);
    push(std::move(next));
}

void Staging::putFirst(Request request, const std::string& source) {
    Draft next;
    const bool replaces = draft()->isEmpty() || draft()->request.action == request.action;
    next.setAside = replaces ? draft()->setAside : draft();
    next.merge(std::move(request), *m_clone.inventory(), source);
    push(std::move(next));
}

void Staging::unstage(const std::vector<ContainerRef>& containers) {
    std::set<ChangeKey> keys;
    for (const auto& container : containers) {
        if (draft()->stagedOn.contains(container.key()))
            keys.insert({container.key()});
    }
    if (keys.empty())
        return;
    Draft next = *draft();
    next.remove(keys);
    push(std::move(next));
}

void Staging::setTicked(const std::vector<ChangeKey>& keys, bool ticked) {
    Draft next = *draft();
    for (const auto& key : keys) {
        if (ticked)
            next.unticked.erase(key);
        else
            next.unticked.insert(key);
    }
    push(std::move(next));
}

void Staging::force(const std::vector<ChangeKey>& keys) {
    const std::set<ChangeKey> forced(keys.begin(), keys.end());
    Draft next = *draft();
    for (auto& wish : next.request.images) {
        if (forced.contains({wish.key}))
            wish.passLock = wish.passFilter = true;
    }
    push(std::move(next));
}

void Staging::discard() {
    if (!draft()->isEmpty())
        push({.setAside = draft()->setAside});
}

void Staging::finish(const DraftPtr& committed) {
    Draft next = committed->setAside ? *committed->setAside : Draft();
    if (draft() != committed) {
        // More was staged while the commit was being made.
        next = *draft();
        std::set<ChangeKey> done;
        for (const auto& wish : committed->request.images) {
            if (const ImageWish* now = next.wishFor(wish.key);
                now && now->tag == wish.tag && committed->wishFor(wish.key))
                done.insert({wish.key});
        }
        next.remove(done);
    }
    retire(
        std::make_shared<std::vector<DraftPtr>>(std::exchange(m_drafts, {std::make_shared<Draft>(std::move(next))})));
    m_position = 0;
    announce();
}

void Staging::undo() {
    if (canUndo()) {
        --m_position;
        announce();
    }
}

void Staging::redo() {
    if (canRedo()) {
        ++m_position;
        announce();
    }
}

void Staging::push(Draft draft) {
    // Every step holds a whole draft, so a fleet's worth of picks gets fewer steps.
    constexpr std::size_t mostSteps = 100;
    constexpr std::size_t mostWishes = 100'000;
    const std::size_t steps = std::clamp<std::size_t>(mostWishes / (draft.request.images.size() + 1), 3, mostSteps);
    m_drafts.resize(m_position + 1);
    m_drafts.push_back(draft.isEmpty() && draft.setAside ? draft.setAside : std::make_shared<Draft>(std::move(draft)));
    if (m_drafts.size() > steps) {
        retire(std::move(m_drafts.front()));
        m_drafts.erase(m_drafts.begin());
    }
    m_position = m_drafts.size() - 1;
    announce();
}

void Staging::announce() {
    emit changed();
    if (m_file)
        m_file->save([saved = draft()] { return saved->toJson(); },
                     [self = QPointer(this)](const Diagnostic& cause) {
                         if (self)
                             emit self->storageFailed(cause);
                     });
}

} // namespace slipway::ui
