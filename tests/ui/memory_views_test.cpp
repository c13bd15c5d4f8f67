#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QPushButton>

#include "tests/support/driver.h"

namespace gridlens::test {
namespace {

/// Where the `nth` label with this text stands.
QPointF place_of(const ui::Scene& scene, const QString& text, int nth = 0) {
  for (const ui::Group& group : scene.groups) {
    for (const ui::Shape& shape : group.shapes) {
      const auto* numerals = std::get_if<ui::Numerals>(&shape);
      for (const auto& [at, label] :
           numerals != nullptr ? numerals->items : decltype(numerals->items)()) {
        if (label == text && nth-- == 0) return at;
      }
    }
  }
  throw std::runtime_error("no label reads " + text.toStdString());
}

}  // namespace

class MemoryViewsTest : public QObject {
  Q_OBJECT

 private slots:
  static void memory_shows_the_warp_that_was_picked_on_the_map() {
    Driver user;
    user.type("shape", "1003 x 1500");
    user.type("go-to", "994, 1485");
    user.click("rail-memory");
    const QString words = words_of(user.view("memory").scene());
    for (const char* part : {"in: 1003 × 1500", "out: 1500 × 1003", "Warp 2 of block (46, 124)",
                             "28 lanes", "\n4 sectors", "28 sectors", "112 of 896 B used"}) {
      VERIFY_CONTAINS(words, part);
    }
    user.click_hotspot("memory", "lane 3");
    QCOMPARE(user.text("selected-element"), "[994, 1475]");
  }

  static void an_element_and_its_address_are_linked() {
    Driver user;
    user.type("shape", "4 x 5");
    user.click("more-layout");
    user.type("align", "8");
    user.click("rail-memory");
    VERIFY_CONTAINS(words_of(user.view("memory").scene()), "span 29 (116 B), 36 B wasted");
    user.click_at("memory", place_of(user.view("memory").scene(), "19"));
    VERIFY_CONTAINS(words_of(user.view("memory").scene()), "in[2, 3]\noffset 19, byte 76");
    QCOMPARE(user.text("selected-element"), "[2, 3]");
  }

  static void each_tensor_has_its_own_layout_and_a_bad_one_keeps_the_picture() {
    Driver user;
    user.choose("kernel", "None");
    user.click("more-layout");
    user.find<QPushButton>("edit-tensors").menu()->actions().at(2)->trigger();
    QVERIFY(user.shows("uncoalesced"));
    user.choose("layout", "Column-major");
    QCOMPARE(user.plan().buffers.at(1).tensor.strides(), (Axes{1, 54}));
    QVERIFY(!user.shows("uncoalesced"));
    user.choose("tensor", "in");
    user.type("strides", "7");
    VERIFY_CONTAINS(user.text("strides-note"), "needs 2 strides");
    QCOMPARE(user.plan().tensor()->strides(), (Axes{54, 1}));
  }

  static void a_button_removes_a_bank_conflict() {
    Driver user;
    user.click("rail-memory");
    user.click("tab-banks");
    VERIFY_CONTAINS(words_of(user.view("banks").scene()), "32-way conflict");
    user.click_hotspot("banks", "Pad each row by 1");
    VERIFY_CONTAINS(words_of(user.view("banks").scene()), "No conflict");
    user.type("padding", "");
    user.type("bank-index", "lane * 4");
    QVERIFY(user.shows("bank_conflict"));
    VERIFY_CONTAINS(words_of(user.view("banks").scene()), "4-way conflict");
    user.click("by-column");
    user.click_hotspot("banks", "Swizzle by 5, 0, 5");
    QVERIFY(!user.shows("bank_conflict"));
  }

  static void a_click_applies_a_split_and_no_split_gives_the_reason() {
    Driver user;
    user.click("rail-tiles");
    user.type("tile", "64 x 64");
    user.type("items", "16");
    VERIFY_CONTAINS(words_of(user.view("tiles").scene()), "5 ways to split it");
    user.click_hotspot("tiles", "4 × 4");
    VERIFY_CONTAINS(user.figure("block"), "16 × 16");
    user.type("items", "7");
    VERIFY_CONTAINS(words_of(user.view("tiles").scene()), "7 does not divide");
    user.click_hotspot("tiles", "Use 8 items");
    QCOMPARE(user.plan().usage.threads, 512);
  }

  static void a_product_steps_along_k_and_a_stencil_shows_its_halo() {
    Driver user;
    user.click("rail-tiles");
    user.click("tab-matmul");
    user.click_hotspot("matmul", "Plan 1024 × 1024 × 512");
    user.type("k-tile", "16");
    QTest::keyClick(&user.find("k-step"), Qt::Key_Right);
    VERIFY_CONTAINS(words_of(user.view("matmul").scene()), "step 2 of 32: k = 16 to 31");
    QCOMPARE(user.plan().usage.shared(), 16384);
    user.click("tab-stencil");
    user.click_hotspot("stencil", "Plan a 5 × 5 stencil");
    user.click_hotspot("stencil", "32 × 32");
    VERIFY_CONTAINS(words_of(user.view("stencil").scene()), "A tile of 32 × 32 loads 36 × 36");
  }

  static void items_vectors_and_scratch_show_on_the_map() {
    Driver user;
    user.type("items", "8");
    user.type("vector", "2");
    user.type("shared", "1MiB");
    user.press("F11");
    VERIFY_CONTAINS(words_of(user.view("map").scene()),
                    "8 items per thread, striped, in vectors of 2");
    VERIFY_CONTAINS(words_of(user.view("map").scene()), "scratch: 1 MiB per block");
  }

  static void a_launch_switches_to_the_words_of_opencl_and_back() {
    Driver user;
    user.choose("words", "OpenCL");
    QCOMPARE(user.figure("global size"), "Global size: 64 × 48, 12 work-groups");
    VERIFY_CONTAINS(user.text("selected-formula"), "get_group_id(0)*32 + get_local_id(0)");
    user.type("global", "60, 48");
    QVERIFY(user.shows("local_does_not_divide"));
    user.choose("words", "CUDA");
    QCOMPARE(user.find<QLineEdit>("grid").text(), "2, 6");
  }

  static void a_suggestion_says_why_and_applies() {
    Driver user;
    user.type("shape", "4096 x 4096");
    QVERIFY(user.shows("uncoalesced"));
    user.click("suggest");
    VERIFY_CONTAINS(user.text("suggested-reasons"), "(now 4.5)");
    user.click("apply-suggestion");
    QVERIFY(!user.shows("uncoalesced"));
  }

  static void copy_as_code_fills_the_clipboard() {
    Driver user;
    user.click("copy-as-code");
    user.choose("language", "Numba");
    user.click("copy");
    VERIFY_CONTAINS(QGuiApplication::clipboard()->text(),
                    "visit[(2, 6, 1), (32, 8, 1), 0, 0](in_data, out_data)");
  }
};

ADD_SUITE(MemoryViewsTest);

}  // namespace gridlens::test

#include "memory_views_test.moc"
