#ifndef PHASOR_PLAN_NEEDED_H_
#define PHASOR_PLAN_NEEDED_H_

#include <vector>

namespace phasor::plan {

// Marks the items that `roots` need, themselves included. `sources` points to the member in which
// an item lists the earlier ones that it reads.
template <typename Item, typename Member>
std::vector<bool> NeededBy(const std::vector<Item>& items, const std::vector<int>& roots,
                           Member sources) {
  std::vector<bool> needed(items.size());
  for (const int root : roots) needed[root] = true;
  for (int id = static_cast<int>(needed.size()) - 1; id >= 0; --id) {
    if (!needed[id]) continue;
    for (const int source : items[id].*sources) needed[source] = true;
  }
  return needed;
}

}  // namespace phasor::plan

#endif  // PHASOR_PLAN_NEEDED_H_
