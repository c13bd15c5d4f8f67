#pragma once

#include "tests/support/suite.h"

namespace gridlens::test {

/// Settings for a small launch of any mapping, with any of the features that change who takes
/// what. Call it inside a RapidCheck property.
[[nodiscard]] Settings any_small_launch(bool with_typed_grids);

template <class Each>
void for_each_slot(const Mapping& mapping, Each each) {
  for (Count block = 0; block < mapping.blocks(); ++block) {
    for (Count thread = 0; thread < mapping.threads_per_block(); ++thread) {
      for (Count pass = 0; pass < mapping.passes(); ++pass) {
        for (Count item = 0; item < mapping.items(); ++item) each(Slot{block, thread, pass, item});
      }
    }
  }
}

}  // namespace gridlens::test
