#include <set>

#include "core/tensor/layout.h"
#include "tests/support/suite.h"

namespace gridlens::test {
namespace {

Tensor tensor_with(const Settings& settings) { return *must(plan_with(settings)).tensor(); }

Tensor any_tensor() {
  Axes lengths(static_cast<std::size_t>(any_count(0, 4)));
  Axes strides(lengths.size());
  for (Count& length : lengths) length = any_count(1, 5);
  for (Count& stride : strides) stride = any_count(-12, 40);
  return must(Tensor::make(lengths, strides, any_count(0, 9)));
}

}  // namespace

class TensorTest : public QObject {
  Q_OBJECT

 private slots:
  static void packed_and_aligned_layouts_have_the_worked_values() {
    const Tensor tight = tensor_with({{"shape", "2,3,5"}});
    QCOMPARE(tight.strides(), (Axes{15, 5, 1}));
    QCOMPARE(tight.span(), 30);
    QCOMPARE(must(tight.full_lengths()), (Axes{2, 3, 5}));
    const Tensor padded = tensor_with({{"shape", "2,3,5"}, {"align", "4"}});
    QCOMPARE(padded.strides(), (Axes{24, 8, 1}));
    QCOMPARE(padded.elements(), 30);
    QCOMPARE(padded.span(), 45);
    QCOMPARE(must(padded.full_lengths()), (Axes{2, 3, 8}));
    QCOMPARE(tensor_with({{"shape", "2,3,5"}, {"align", "4"}, {"condense", "true"}}), tight);
    QVERIFY(!tensor_with({{"shape", "2,3"}, {"strides", "7,2"}}).full_lengths());
  }

  static void named_layouts_have_the_strides_of_pytorch_and_numpy() {
    QCOMPARE(tensor_with({{"shape", "4,24,40,40"}, {"layout", "channels_last"}}).strides(),
             (Axes{38400, 1, 960, 24}));
    QCOMPARE(tensor_with({{"shape", "2,3,5"}, {"layout", "Column-Major"}}).strides(),
             (Axes{1, 2, 6}));
    QCOMPARE(tensor_with({{"shape", "2,3,5"}, {"layout", "1,2,0"}}).strides(), (Axes{1, 10, 2}));
    QCOMPARE(tensor_with({{"shape", "2,3,5"}, {"broadcast", "1"}}).strides(), (Axes{5, 0, 1}));
    QCOMPARE(
        tensor_with({{"shape", "4,6"}, {"strides", "48,8"}, {"byte-strides", "true"}}).strides(),
        (Axes{12, 2}));
    QCOMPARE(tensor_with({{"shape", "4,6"}, {"reverse", "-1"}}),
             must(Tensor::make({4, 6}, {6, -1}, 5)));
    QCOMPARE(tensor_with({{"shape", "10,20"}, {"slice", "1::3, -2:4:-5"}}),
             must(Tensor::make({3, 3}, {60, -5}, 38)));
    QCOMPARE(tensor_with({{"shape", "2,3,5"}, {"slice", "..., 2:99"}}).lengths(), (Axes{2, 3, 3}));
  }

  static void a_scalar_has_one_element_and_an_empty_tensor_no_span() {
    QCOMPARE(tensor_with({{"shape", "()"}}).span(), 1);
    QCOMPARE(tensor_with({{"shape", "0, 3"}}).span(), 0);
  }

  static void a_bad_layout_names_its_field_and_cause() {
    const std::vector<std::tuple<Settings, std::string, const char*>> cases{
        {{{"shape", "-4"}}, "shape", "negative"},
        {{{"shape", "1x1x1x1x1x1x1x1x1"}}, "shape", "rank is 8"},
        {{{"shape", "2^32 x 2^32"}}, "shape", "64 bits"},
        {{{"shape", "4,4"}, {"strides", "1"}}, "strides", "needs 2 strides"},
        {{{"shape", "4,4"}, {"strides", "2^62, 1"}}, "strides", "64 bits"},
        {{{"shape", "4,4"}, {"strides", "18,4"}, {"byte-strides", "true"}},
         "strides",
         "no multiple"},
        {{{"shape", "4,4"}, {"align", "0"}}, "align", "at least 1"},
        {{{"shape", "4,4"}, {"layout", "0,0"}}, "layout", "once"},
        {{{"shape", "4,4"}, {"slice", "::0"}}, "slice", "step of 0"},
        {{{"shape", "4,4"}, {"reverse", "2"}}, "reverse", "no axis 2"},
        {{{"shape", "4"}, {"dtype", "flaot"}}, "dtype", "nearest"}};
    for (const auto& [settings, field, cause] : cases) {
      const auto plan = plan_with(settings);
      VERIFY_CONTAINS(message_of(plan), cause);
      QCOMPARE(plan.error().field, field);
    }
  }

  static void element_types_answer_to_every_library_s_name() {
    const std::map<std::string, std::string_view> cases{{"torch.half", "f16"},
                                                        {"c10::BFloat16", "bf16"},
                                                        {"np.float32", "f32"},
                                                        {"<f4", "f32"},
                                                        {"long long", "i64"},
                                                        {"pred", "bool"},
                                                        {"torch.float8_e5m2", "f8e5m2"},
                                                        {"F32", "f32"}};
    for (const auto& [spelling, name] : cases)
      QCOMPARE(must(find_element_type(spelling)).name, name);
  }

  static void span_overlap_and_inverse_agree_with_brute_force() {
    QVERIFY(rc::check([] {
      const Tensor tensor = any_tensor();
      std::set<Count> offsets;
      for (Count element = 0; element < tensor.elements(); ++element)
        offsets.insert(tensor.offset_of(unravel(element, tensor.lengths())));
      RC_ASSERT(tensor.lowest_offset() == *offsets.begin());
      RC_ASSERT(tensor.span() == *offsets.rbegin() - *offsets.begin() + 1);
      const auto overlap = tensor.overlap();
      RC_ASSERT(overlap.has_value() == (std::ssize(offsets) < tensor.elements()));
      if (overlap)
        RC_ASSERT(overlap->first != overlap->second &&
                  tensor.offset_of(overlap->first) == tensor.offset_of(overlap->second));
      for (Count offset = *offsets.begin() - 1; offset <= *offsets.rbegin() + 1; ++offset) {
        const auto index = tensor.index_at(offset);
        RC_ASSERT(index.has_value() == offsets.contains(offset));
        if (index) RC_ASSERT(tensor.offset_of(*index) == offset);
      }
    }));
  }

  static void overlap_is_exact_for_huge_interleaved_strides() {
    QVERIFY(!must(Tensor::make({1'000'000, 1'000'000}, {1'000'003, 1'000'033})).overlap());
    QVERIFY(must(Tensor::make({1'000'034, 1'000'004}, {1'000'003, 1'000'033})).overlap());
  }
};

ADD_SUITE(TensorTest);

}  // namespace gridlens::test

#include "tensor_test.moc"
