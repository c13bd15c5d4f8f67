#include <fmt/format.h>

#include "app/commands/report.h"
#include "app/commands/request.h"

namespace gridlens::app {

Result<ExitStatus> plan_command(const Request& request) {
  ASSIGN_OR_RETURN(SavedFile file, load(request));
  ASSIGN_OR_RETURN(const Plan plan, plan_file(file, request));
  RETURN_IF_ERROR(write_if_asked(file, request));
  if (request.json) {
    print_json(plan_json(plan));
  } else {
    fmt::print("{}{}", plan_text(plan), findings_text(plan.findings));
  }
  return status_of(plan.findings);
}

}  // namespace gridlens::app
