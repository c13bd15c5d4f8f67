#include "core/machine/bypass.h"

namespace gridlens::machine {
namespace {

bool leads_to(const Program& program, Pc from, Pc to) {
  std::vector<bool> seen(program.ops.size());
  std::vector<Pc> open{from};
  while (!open.empty()) {
    const Pc pc = open.back();
    open.pop_back();
    if (pc == to) return true;
    if (seen[pc]) continue;
    seen[pc] = true;
    const Op& op = program.ops[pc];
    open.insert(open.end(), op.targets.begin(), op.targets.end());
    if (op.may_go_on()) open.push_back(pc + 1);
  }
  return false;
}

/// The line of the kernel's own body that an op stands for; 0 if that is not known.
int body_line(const Op& op) {
  const bool known = op.instruction != nullptr && !op.instruction->locations.empty();
  return known ? op.instruction->locations.back().line : 0;
}

}  // namespace

bool same_in_source(const Op& a, const Op& b) {
  return &a == &b || (body_line(a) != 0 && body_line(b) != 0 && a.execute == b.execute &&
                      a.instruction->locations == b.instruction->locations);
}

bool goes_round(const Program& program, Pc barrier, Pc exit) {
  Pc last = exit;
  if (!program.ops[exit].guarded && exit > 0 && program.ops[exit - 1].may_go_on()) --last;
  return body_line(program.ops[last]) >= body_line(program.ops[barrier]) &&
         leads_to(program, barrier, last) && !leads_to(program, last, barrier) &&
         !same_in_source(program.ops[last], program.ops[barrier]);
}

}  // namespace gridlens::machine
