#include "app/commands/command_line.h"

#include <filesystem>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "app/commands/request.h"

namespace gridlens::app {
namespace {

template <class Owner>
void add_fields(CLI::App& command, std::span<const Field<Owner>> fields, const std::string& group,
                Request& request) {
  for (const Field<Owner>& field : fields) {
    if (field.help.empty()) continue;
    const std::string name(field.name);
    const std::string help(field.help);
    const auto set = [&request, name](const std::string& value) {
      request.settings.push_back({name, value});
    };
    if (field.value_hint.empty()) {
      command
          .add_flag_function(
              "--" + name, [set](std::int64_t count) { set(flag_text(count > 0)); }, help)
          ->group(group);
    } else {
      command.add_option_function<std::string>("--" + name, set, help)
          ->type_name(std::string(field.value_hint))
          ->group(group);
    }
  }
}

void add_document_options(CLI::App& command, Request& request) {
  command.add_option("FILE", request.file, "A .gridlens document; options override it");
  command
      .add_option("--kernel", request.kernel,
                  "A built-in kernel: saxpy, copy, transpose or row-sum")
      ->type_name("NAME");
  command.add_option("--set", request.names, "Override one of the document's names")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false)
      ->take_all();
  command.add_option("--write", request.write, "Save the document")->type_name("FILE");
  command
      .add_option("--from", request.from,
                  "Read oneDNN's gws and lws from a file; - is standard input")
      ->type_name("FILE");
  command.add_option("--words", request.words, "Speak cuda (default), opencl or sycl")
      ->type_name("API");
  add_fields(command, document_fields(), "Problem", request);
  add_fields(command, buffer_fields(), "Layout of the first tensor", request);
  add_fields(command, launch_fields(), "Launch", request);
}

void add_plan_options(CLI::App& command, Request& request) {
  add_document_options(command, request);
  command.add_flag("--suggest", request.suggest,
                   "Choose the block, items and mapping, and say why");
  command
      .add_option("--code", request.code,
                  "Print the launch as cuda, hip, opencl, sycl, numba, cupy or triton")
      ->type_name("LANGUAGE");
}

void add_export_options(CLI::App& command, Request& request) {
  add_document_options(command, request);
  const auto add = [&](const char* name, std::string& value, const char* hint, const char* help) {
    return command.add_option(name, value, help)->type_name(hint)->group("Figure");
  };
  add("-o,--output", request.output, "FILE", "The figure to write: .svg or .png")->required();
  add("--view", request.view, "NAME",
      "map (default), memory, banks, tiles, matmul, stencil, occupancy, waves or gpus");
  add("--select", request.select, "WHAT",
      R"(An element, "994,1485", or a thread, "block 46,124 thread 13,2")");
  add("--region", request.region, "ROWS,COLS", "The part of the map to show: 976:1008,1440:1504");
  add("--size", request.size, "WxH", "In pixels (default 1200x800)");
  add("--theme", request.theme, "NAME", "light (default) or dark");
  add("--colour,--color", request.colour, "BY",
      "Colour the map by block (default), warp, wave or pass");
  add("--step", request.step, "N", "The step along K to show in a matrix product");
  add("--plane", request.plane, "A,B,..", "The index of the outer axes to show, from rank 3 up");
}

struct Command {
  const char* name;
  const char* summary;
  void (*add_options)(CLI::App&, Request&);
  Result<ExitStatus> (*perform)(const Request&);
};

constexpr auto commands = std::to_array<Command>({
    {"plan", "Compute or check a launch", add_plan_options, plan_command},
    {"run", "Run, check and time a kernel on a GPU", add_document_options, run_command},
    {"export", "Draw a view as a figure", add_export_options, export_command},
    {"gpus", "List the known and the attached GPUs", [](CLI::App&, Request&) {}, gpus_command},
});

int report(const Error& error) {
  fmt::print(stderr, "gridlens: {}{}\n", error.field.empty() ? "" : "--" + error.field + ": ",
             error.message);
  return error.kind == Error::Kind::BadInput ? NotUnderstood : Failed;
}

}  // namespace

int run_command_line(int argc, char** argv,
                     const std::function<int(const std::string&)>& open_window) {
  Request request;
  std::string window_file;
  CLI::App program(
      "See a CUDA launch before you run it. With no command, gridlens opens its window.",
      "gridlens");
  program.set_version_flag("--version", "gridlens " GRIDLENS_VERSION);
  program.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  program.require_subcommand(0, 1);
  program.add_option("FILE", window_file, "A document to open in the window");
  for (const Command& command : commands) {
    CLI::App& options = *program.add_subcommand(command.name, command.summary);
    options.add_flag("--json", request.json, "Print one JSON object");
    options
        .add_option("--worker", request.worker,
                    "How to start the GPU's worker: ssh box gridlens-worker")
        ->type_name("COMMAND");
    command.add_options(options, request);
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return program.exit(error) == 0 ? Done : NotUnderstood;
  }

  for (const Command& command : commands) {
    if (!program.got_subcommand(command.name)) continue;
    if (request.file.empty()) request.file = window_file;
    const Result<ExitStatus> status = command.perform(request);
    if (std::fflush(stdout) != 0)
      return report(unavailable("Cannot write to standard output.").error());
    return status ? *status : report(status.error());
  }
  if (std::error_code ignored;
      !window_file.empty() && !std::filesystem::exists(window_file, ignored)) {
    return report(bad_input(fmt::format("{} is neither a file nor a command. See gridlens --help.",
                                        in_quotes(window_file)))
                      .error());
  }
  return open_window(window_file);
}

}  // namespace gridlens::app
