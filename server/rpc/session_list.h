#ifndef PHASOR_RPC_SESSION_LIST_H_
#define PHASOR_RPC_SESSION_LIST_H_

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

namespace phasor::rpc {

class Session;

// Every Session there is, with a call or still waiting for one. Thread-safe.
class SessionList {
 public:
  using Place = std::list<std::weak_ptr<Session>>::iterator;

  Place Add(std::weak_ptr<Session> session);
  void Remove(Place place);

  // Those that are not being destroyed.
  std::vector<std::shared_ptr<Session>> Snapshot();

  void AwaitEmpty();

 private:
  std::mutex mutex_;
  std::condition_variable emptied_;
  std::list<std::weak_ptr<Session>> sessions_;
};

}  // namespace phasor::rpc

#endif  // PHASOR_RPC_SESSION_LIST_H_
