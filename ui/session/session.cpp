#include "ui/session/session.h"

#include "core/hardware/catalogue.h"

namespace gridlens::ui {

class Session::Change : public QUndoCommand {
 public:
  Change(Session& session, Document after, const QString& label, bool continues)
      : QUndoCommand(label),
        session_(session),
        before_(session.document()),
        after_(std::move(after)),
        continues_(continues) {}

  void undo() override { set(before_); }
  void redo() override { set(after_); }
  [[nodiscard]] int id() const override { return 0; }
  bool mergeWith(const QUndoCommand* other) override {
    const auto& next = dynamic_cast<const Change&>(*other);
    if (!next.continues_) return false;
    after_ = next.after_;
    return true;
  }

 private:
  void set(const Document& document) {
    session_.end_gesture();
    session_.file_.document = document;
    session_.replan();
  }

  Session& session_;
  Document before_;
  Document after_;
  bool continues_;
};

Session::Session(const std::string& worker_command) : runner_(worker_command) {
  connect(&runner_, &Runner::facts_changed, this, &Session::replan);
  connect(&runner_, &Runner::measured, this, [this](const RecordedRun& run) {
    file_.runs.push_back(run);
    history_.resetClean();
  });
  replan();
}

void Session::edit(const Settings& settings, const QString& label) {
  Document next = edited(document(), settings, view().focus);
  if (next == document()) return;
  history_.push(new Change(*this, std::move(next), label, label == gesture_));
  gesture_ = label;
}

void Session::apply(const Fix& fix) {
  const std::size_t buffer = std::min(fix.buffer, document().buffers.size() - 1);
  replace(edited(document(), fix.settings, {view().focus.launch, buffer}), qs(fix.label));
}

void Session::replace(Document document, const QString& label) {
  if (document != file_.document)
    history_.push(new Change(*this, std::move(document), label, false));
}

void Session::look(const std::function<void(ViewState&)>& change) {
  const ViewState before = file_.view;
  change(file_.view);
  if (file_.view.selection && !plan_.holds(*file_.view.selection)) file_.view.selection.reset();
  if (file_.view.focus != before.focus) replan();
  if (file_.view != before) emit view_changed();
}

void Session::load(SavedFile file) {
  const ViewState view = file.view;
  file_ = std::move(file);
  // Nothing of the old document may show if the new one has no plan.
  planned_document_ = {};
  plan_ = make_plan(planned_document_, plan_.gpu).value();
  file_.view.selection.reset();
  runner_.forget();
  history_.clear();
  end_gesture();
  replan();
  look([&](ViewState& current) { current = view; });
  emit view_changed();
}

void Session::set_appearance(const Theme& theme, double text_scale) {
  theme_ = &theme;
  text_scale_ = text_scale;
  apply_theme(theme, text_scale);
  emit appearance_changed();
}

Result<Plan> Session::current_plan() {
  Document& document = file_.document;
  // Until the search ends, a document for an attached GPU is planned for the default one.
  const bool waiting = local_index(document.gpu) && !document.gpu_description && !runner_.search();
  ASSIGN_OR_RETURN(const Gpu gpu, in_field("gpu", waiting ? find_gpu(default_gpu)
                                                          : gpu_for(document, runner_.attached())));
  const std::size_t launch = view().focus.launch;
  ASSIGN_OR_RETURN(Plan plan, make_plan(document, gpu, launch,
                                        document.kernel ? runner_.resources() : std::nullopt));
  std::optional<CompileJob> job;
  if (document.kernel && plan.tensor() != nullptr) {
    ASSIGN_OR_RETURN(job, compile_job(*document.kernel, plan));
  }
  runner_.compile(job);
  return plan;
}

void Session::replan() {
  Focus& focus = file_.view.focus;
  focus = {std::min(focus.launch, document().launches.size() - 1),
           std::min(focus.buffer, document().buffers.size() - 1)};
  Result<Plan> plan = current_plan();
  error_ = plan ? std::nullopt : std::optional(plan.error());
  if (plan) {
    planned_document_ = document();
    follow(std::exchange(plan_, *std::move(plan)));
  }
  if (file_.view.selection && !plan_.holds(*file_.view.selection)) file_.view.selection.reset();
  emit changed();
}

/// While the shape stays, so do the selected element and the place on the map: it is the threads
/// that move.
void Session::follow(const Plan& before) {
  ViewState& state = file_.view;
  if (before.mapping && plan_.mapping && before.tensor()->lengths() == plan_.tensor()->lengths()) {
    const auto element = state.selection && before.holds(*state.selection)
                             ? before.mapping->element_of(*state.selection)
                             : std::nullopt;
    if (element) state.selection = plan_.mapping->owner_of(*element);
    const auto centre = before.mapping->element_at({0, state.camera.row, state.camera.col});
    if (centre && state.camera.scale > 0) {
      state.camera.row = plan_.mapping->cell_of_element(*centre).row;
      state.camera.col = plan_.mapping->cell_of_element(*centre).col;
    }
  } else if (plan_.mapping) {
    state.camera = {};
    state.plane = 0;
    state.selection.reset();
  }
}

}  // namespace gridlens::ui
