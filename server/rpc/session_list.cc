#include "rpc/session_list.h"

#include <utility>

namespace phasor::rpc {

SessionList::Place SessionList::Add(std::weak_ptr<Session> session) {
  const std::lock_guard lock(mutex_);
  return sessions_.insert(sessions_.end(), std::move(session));
}

void SessionList::Remove(Place place) {
  const std::lock_guard lock(mutex_);
  sessions_.erase(place);
  if (sessions_.empty()) emptied_.notify_all();
}

std::vector<std::shared_ptr<Session>> SessionList::Snapshot() {
  std::vector<std::shared_ptr<Session>> living;
  const std::lock_guard lock(mutex_);
  for (const std::weak_ptr<Session>& session : sessions_) {
    if (std::shared_ptr<Session> held = session.lock()) living.push_back(std::move(held));
  }
  return living;
}

void SessionList::AwaitEmpty() {
  std::unique_lock lock(mutex_);
  emptied_.wait(lock, [&] { return sessions_.empty(); });
}

}  // namespace phasor::rpc
