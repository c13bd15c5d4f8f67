#include "core/tensor/npy.h"

#include <QTemporaryDir>
#include <cmath>

#include "core/plan/values.h"
#include "core/tensor/element_value.h"
#include "tests/support/suite.h"

namespace gridlens::test {
namespace {

ElementType type_called(const char* name) { return must(find_element_type(name)); }

std::string numpy_file(const std::string& name) { return TEST_DATA "/npy/" + name + ".npy"; }

SharedContents filled(const char* type, const char* fill, Count seed = 0) {
  return must(
      gridlens::contents_of(must(read_fill(fill, type_called(type), seed, {})), type_called(type)));
}

std::vector<double> numbers_at(const Contents& contents, const char* type, const Axes& elements) {
  std::vector<double> numbers;
  for (const Count element : elements)
    numbers.push_back(
        value_of(type_called(type), element_at(contents, type_called(type), element)));
  return numbers;
}

}  // namespace

class NpyTest : public QObject {
  Q_OBJECT

 private slots:
  static void numpy_s_files_read_in_row_major_order() {
    for (const std::string name :
         {"f32", "f32-version-2", "f32-version-3", "f64-fortran-big-endian", "i16-big-endian",
          "f16", "u8", "bf16"}) {
      const std::string type = name.substr(0, name.find('-'));
      const NpyHeader header = must(read_npy_header(numpy_file(name)));
      QCOMPARE(header.lengths, (Axes{2, 3, 4}));
      must(check_npy(name, header, type_called(type.c_str()), {2, 3, 4}));
      QCOMPARE(numbers_at(*must(read_npy(numpy_file(name))), type.c_str(), {0, 1, 4, 11, 12, 23}),
               (std::vector<double>{0, 1, 4, 11, 12, 23}));
    }
  }

  static void a_written_file_has_the_bytes_that_numpy_writes() {
    const QTemporaryDir folder;
    const QString path = folder.filePath("out.npy");
    for (const char* type : {"f32", "f16", "u8", "complex64", "bf16"}) {
      must(write_npy(path.toStdString(), type_called(type), {2, 3, 4}, *filled(type, "iota")));
      QCOMPARE(contents_of(path), contents_of(numpy_file(type).c_str()));
    }
    must(write_npy(path.toStdString(), type_called("float4"), {2, 3}, *filled("float4", "iota")));
    QCOMPARE(contents_of(path), contents_of(numpy_file("f32").c_str()));
  }

  static void a_failed_write_leaves_the_old_file() {
    const QTemporaryDir folder;
    const QString path = folder.filePath("out.npy");
    write(path, "old");
    const SharedContents zeros = filled("f32", "zeros");
    VERIFY_CONTAINS(
        message_of(write_npy(path.toStdString(), type_called("f32"), {Count{1} << 58}, *zeros)),
        "the disk has");
    QCOMPARE(contents_of(path), "old");
    VERIFY_CONTAINS(message_of(write_npy(folder.filePath("absent/out.npy").toStdString(),
                                         type_called("f32"), {4}, *zeros)),
                    "No such file");
  }

  static void a_file_must_fit_its_buffer() {
    const NpyHeader header = must(read_npy_header(numpy_file("f32")));
    const auto fit = [&](const char* type, const Axes& lengths) {
      return message_of(check_npy("a.npy", header, type_called(type), lengths));
    };
    QCOMPARE(fit("f32", {24}), "no error");
    QCOMPARE(fit("f32", {6, 4}), "no error");
    QCOMPARE(fit("float4", {6}), "no error");
    QCOMPARE(fit("f32", {4, 6}), "a.npy has the shape 2 × 3 × 4, not 4 × 6.");
    QCOMPARE(fit("f32", {25}), "a.npy has the shape 2 × 3 × 4, not 25.");
    QCOMPARE(fit("i32", {24}), "a.npy holds f32, not i32.");
  }

  static void a_damaged_file_is_refused_with_the_cause() {
    const QTemporaryDir folder;
    const QString path = folder.filePath("in.npy");
    const QByteArray whole = contents_of(numpy_file("f32").c_str());
    const auto message_for = [&](const QByteArray& bytes) {
      write(path, bytes);
      return message_of(read_npy(path.toStdString()));
    };
    for (qsizetype size = 0; size < whole.size(); ++size)
      VERIFY_CONTAINS(message_for(whole.first(size)), size < 6 ? "not a .npy file" : "truncated");
    VERIFY_CONTAINS(message_for(whole.chopped(4)), "take 96 bytes, and it has 92");
    VERIFY_CONTAINS(message_for(QByteArray(whole).replace("NUMPY\1", "NUMPY\4")), "version 4");
    VERIFY_CONTAINS(message_for(QByteArray(whole).replace("(2, 3", "(x, 3")), "damaged header");
    VERIFY_CONTAINS(message_for(QByteArray(whole).replace("(2, 3", "(2,-3")), "negative");
    VERIFY_CONTAINS(message_for(QByteArray(whole).replace("<f4", "<U4")), "\"<U4\"");
    VERIFY_CONTAINS(message_of(read_npy(numpy_file("records"))), "records");
    VERIFY_CONTAINS(message_of(read_npy(numpy_file("absent"))), "No such file");
  }

  static void small_floats_round_as_numpy_and_ml_dtypes_do() {
    const std::vector<double> values{0.1, -2.5, 3e-3, 17, 19, 1e-7};
    const std::vector<std::pair<const char*, std::vector<std::uint64_t>>> expected{
        {"f16", {0x2e66, 0xc100, 0x1a25, 0x4c40, 0x4cc0, 0x2}},
        {"bf16", {0x3dcd, 0xc020, 0x3b45, 0x4188, 0x4198, 0x33d7}},
        {"f8e4m3", {0x1d, 0xc2, 0x2, 0x58, 0x5a, 0x0}},
        {"f8e5m2", {0x2e, 0xc1, 0x1a, 0x4c, 0x4d, 0x0}}};
    for (const auto& [type, bits] : expected) {
      const NumberFormat format = format_of(type_called(type));
      for (std::size_t i = 0; i < values.size(); ++i)
        QCOMPARE(format.float_bits(values[i]), bits[i]);
      for (std::uint64_t each = 0; each >> (8 * format.bytes) == 0; ++each)
        QVERIFY(std::isnan(format.number(each)) || format.float_bits(format.number(each)) == each);
    }
  }

  static void a_value_reads_back_as_it_was_typed() {
    const std::vector<std::pair<const char*, const char*>> cases{{"f16", "0.1"},
                                                                 {"f16", "2048"},
                                                                 {"bf16", "-inf"},
                                                                 {"f32", "0.1"},
                                                                 {"f64", "1e-300"},
                                                                 {"f32", "NaN"},
                                                                 {"i8", "-128"},
                                                                 {"u64", "18446744073709551615"},
                                                                 {"i64", "-9223372036854775808"},
                                                                 {"float2", "(1, 2.5)"}};
    for (const auto& [type, text] : cases)
      QCOMPARE(value_text(type_called(type), must(read_value(text, type_called(type), {}))), text);
  }

  static void fills_are_functions_of_the_index_at_any_size() {
    const Count last = 999'999'999'999;
    QCOMPARE(numbers_at(*filled("i64", "iota"), "i64", {0, 7, last}),
             (std::vector<double>{0, 7, 999'999'999'999}));
    QCOMPARE(numbers_at(*filled("u8", "iota"), "u8", {255, 256}), (std::vector<double>{255, 0}));
    QCOMPARE(numbers_at(*filled("f16", "-1.5"), "f16", {0, last}),
             (std::vector<double>{-1.5, -1.5}));
    // SplitMix64's first output from a state of 0 is 0xe220a8397b1dcdaf.
    QCOMPARE(numbers_at(*filled("u32", "random(2^32)"), "u32", {0}),
             (std::vector<double>{0xe220a839}));
    QCOMPARE(numbers_at(*filled("i16", "random"), "i16", {0, 1, last}),
             (std::vector<double>{46, 29, 49}));
    QCOMPARE(numbers_at(*filled("bf16", "random", 1), "bf16", {0, 1, last}),
             (std::vector<double>{112 / 128.0, 90 / 128.0, -21 / 128.0}));
    QCOMPARE(numbers_at(*filled("f32", "random(7)", 2), "f32", {0, 1, 2}),
             (std::vector<double>{3, 0, 4}));
  }

  static void any_range_of_a_fill_holds_the_same_bytes() {
    QVERIFY(rc::check([] {
      const char* type = *rc::gen::element<const char*>("u8", "f16", "float3", "f64");
      const SharedContents contents =
          filled(type, *rc::gen::element<const char*>("iota", "random", "3", "zeros"));
      std::vector<std::byte> all(128);
      std::vector<std::byte> part(any_count(0, 40));
      const Count offset = any_count(0, 80);
      contents->read(0, all);
      contents->read(offset, part);
      RC_ASSERT(std::equal(part.begin(), part.end(), all.begin() + offset));
    }));
  }
};

ADD_SUITE(NpyTest);

}  // namespace gridlens::test

#include "npy_test.moc"
