#pragma once

#include <QObject>
#include <QThreadPool>
#include <memory>
#include <stop_token>

namespace gridlens::ui {

/// Runs one kind of slow work off the window's thread. The newest job wins: starting one stops the
/// one before, and a stopped job's result is dropped.
class Background : public QObject {
 public:
  Background() { pool_.setMaxThreadCount(1); }
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() override {
    stop();
    pool_.waitForDone();
  }

  /// Calls `work(stop_token)` in the background, then `done(result)` on the window's thread.
  template <class Work, class Done>
  void start(Work work, Done done) {
    stop();
    source_ = {};
    pool_.start(
        [this, token = source_.get_token(), work = std::move(work), done = std::move(done)] {
          if (!token.stop_requested()) post(token, [done, result = work(token)] { done(result); });
        });
  }

  /// For a job to call: runs `action` on the window's thread unless the job is stopped by then.
  template <class Action>
  void post(const std::stop_token& token, Action action) {
    QMetaObject::invokeMethod(
        this,
        [token, action = std::move(action)] {
          if (!token.stop_requested()) action();
        },
        Qt::QueuedConnection);
  }

  void stop() { source_.request_stop(); }

 private:
  std::stop_source source_;
  QThreadPool pool_;
};

}  // namespace gridlens::ui
