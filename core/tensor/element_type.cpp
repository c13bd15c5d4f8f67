#include "core/tensor/element_type.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "core/base/text.h"

namespace gridlens {
namespace {

constexpr auto type_table = std::to_array<ElementType>({
    {"f32", 4, "float", 1, 1e-5, "fp32,float,float32,single,<f4,f4,tf32"},
    {"f16", 2, "__half", 1, 2e-3, "fp16,half,__half,float16,<f2,f2"},
    {"bf16", 2, "__nv_bfloat16", 1, 1.6e-2, "bfloat16,__nv_bfloat16,nv_bfloat16"},
    {"f64", 8, "double", 1, 1e-12, "fp64,double,float64,<f8"},
    {"f8e4m3", 1, "__nv_fp8_e4m3", 1, 0.13,
     "fp8,e4m3,fp8_e4m3,float8_e4m3,float8_e4m3fn,f8e4m3fn,float8e4nv,__nv_fp8_e4m3"},
    {"f8e5m2", 1, "__nv_fp8_e5m2", 1, 0.26, "e5m2,fp8_e5m2,float8_e5m2,float8e5,__nv_fp8_e5m2"},
    {"i8", 1, "signed char", 1, 0, "s8,int8,int8_t,char,signed char,|i1,<i1"},
    {"u8", 1, "unsigned char", 1, 0, "uint8,uint8_t,unsigned char,uchar,byte,|u1,<u1"},
    {"bool", 1, "unsigned char", 1, 0, "pred,bool_,i1,|b1"},
    {"i16", 2, "short", 1, 0, "s16,int16,int16_t,short,<i2"},
    {"u16", 2, "unsigned short", 1, 0, "uint16,uint16_t,unsigned short,ushort,<u2"},
    {"i32", 4, "int", 1, 0, "s32,int32,int32_t,int,<i4"},
    {"u32", 4, "unsigned", 1, 0, "uint32,uint32_t,unsigned,unsigned int,uint,<u4"},
    {"i64", 8, "long long", 1, 0, "s64,int64,int64_t,long,long long,<i8"},
    {"u64", 8, "unsigned long long", 1, 0,
     "uint64,uint64_t,size_t,unsigned long,unsigned long long,ulong,<u8"},
    {"complex64", 8, "float", 2, 1e-5, "c64,cfloat,cufloatcomplex,cucomplex,<c8"},
    {"complex128", 16, "double", 2, 1e-12, "c128,cdouble,cudoublecomplex,<c16"},
    {"uchar3", 3, "unsigned char", 3, 0, "u8x3"},
    {"uchar4", 4, "unsigned char", 4, 0, "u8x4"},
    {"half2", 4, "__half", 2, 2e-3, "__half2,f16x2"},
    {"bfloat162", 4, "__nv_bfloat16", 2, 1.6e-2, "__nv_bfloat162,bf16x2"},
    {"float2", 8, "float", 2, 1e-5, "f32x2"},
    {"float3", 12, "float", 3, 1e-5, "f32x3"},
    {"float4", 16, "float", 4, 1e-5, "f32x4"},
    {"double2", 16, "double", 2, 1e-12, "f64x2"},
    {"int2", 8, "int", 2, 0, "i32x2"},
    {"int4", 16, "int", 4, 0, "i32x4"},
    {"uint4", 16, "unsigned", 4, 0, "u32x4"},
});

}  // namespace

std::span<const ElementType> element_types() { return type_table; }

std::string_view cuda_header(const ElementType& type) {
  if (type.scalar == "__half") return "cuda_fp16.h";
  if (type.scalar == "__nv_bfloat16") return "cuda_bf16.h";
  return type.scalar.starts_with("__nv_fp8") ? "cuda_fp8.h" : "";
}

Result<ElementType> find_element_type(std::string_view spelling) {
  std::string name = lowered(trimmed(spelling));
  name.erase(0, name.find_last_of(".:") + 1);  // As in `torch.half` and `c10::Half`.
  std::vector<std::string> known;
  for (const ElementType& type : type_table) {
    const std::vector<std::string> aliases = split(type.aliases, ',');
    if (type.name == name || std::ranges::find(aliases, name) != aliases.end()) return type;
    known.emplace_back(type.name);
  }
  return bad_input(fmt::format("{} is not an element type. The nearest are {}.",
                               in_quotes(spelling), listed(nearest(name, known, 3), "and")));
}

}  // namespace gridlens
