#ifndef PHASOR_CLIENT_SRC_PROCESS_H_
#define PHASOR_CLIENT_SRC_PROCESS_H_

#include <unistd.h>

#include <memory>
#include <utility>

namespace phasor::sdk {

// The process that made an object. A forked child has the object but not its threads, and shares
// its connections with the parent, so it must leave the object alone.
class Process {
 public:
  bool IsCurrent() const { return getpid() == id_; }

 private:
  pid_t id_ = getpid();
};

// As std::make_shared, but a forked child never destroys the object.
template <typename T, typename... Arguments>
std::shared_ptr<T> MakeProcessOwned(Arguments&&... arguments) {
  return {new T(std::forward<Arguments>(arguments)...), [owner = Process()](T* object) {
            if (owner.IsCurrent()) delete object;
          }};
}

}  // namespace phasor::sdk

#endif  // PHASOR_CLIENT_SRC_PROCESS_H_
