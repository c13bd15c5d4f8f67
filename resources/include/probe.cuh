// PTX says nothing of a parameter's type. These templates spell a kernel's parameters into the
// mangled names of two variables, as a list of types and a list of numbers, a row for each
// parameter, for what it points to, and for each member.
#pragma once

struct __half;
struct __nv_bfloat16;

namespace gridlens_probe {

enum : long { Other, Pointer, ConstPointer, Array, Enum };
constexpr long deepest = 4;

template <class T, long Depth, long Form, long Name, long Offset, long Bytes>
struct Row {};
template <class... Rows>
struct List {};
template <class... A, class... B>
__device__ List<A..., B...> operator+(List<A...>, List<B...>) {
  return {};
}

template <class T>
struct Shape {
  typedef T Type;
  static constexpr long form = __is_enum(T) ? Enum : Other;
};
template <class T>
struct Shape<T*> {
  typedef T* Type;
  typedef T Inner;
  static constexpr long form = Pointer;
};
template <class T>
struct Shape<const T*> : Shape<T*> {
  typedef const T* Type;
  static constexpr long form = ConstPointer;
};
template <class T, size_t N>
struct Shape<T[N]> {
  typedef T Type[N];
  typedef T Inner;
  static constexpr long form = Array;
};
template <class T>
struct Shape<T* __restrict__> : Shape<T*> {};

template <class T>
struct Plain : Shape<T> {};
template <class T>
struct Plain<const T> : Shape<T> {};
template <class T>
struct Plain<volatile T> : Shape<T> {};
template <class T>
struct Plain<const volatile T> : Shape<T> {};

/// A variable's name cannot hold a private or unnamed type, and a member may have one.
template <class T, bool Safe,
          bool Compound = __is_class(T) || __is_union(T) || __is_enum(T) || Shape<T>::form != Other>
struct Spelling {
  typedef T Type;
};
template <class T>
struct Spelling<T, false, true> {
  typedef void Type;
};
template <>
struct Spelling<__half, false> : Spelling<__half, true, true> {};
template <>
struct Spelling<__nv_bfloat16, false> : Spelling<__nv_bfloat16, true, true> {};

template <class T>
__device__ constexpr auto bytes_of(int) -> decltype(sizeof(T)) {
  return sizeof(T);
}
template <class T>
__device__ constexpr size_t bytes_of(...) {
  return 0;
}

/// `GRIDLENS_MEMBER` specialises this for each name that a member of some struct has.
template <long Name, class T, class = void>
struct Member {
  static constexpr bool exists = false;
};
template <class M, class C>
__device__ auto data_member(M C::*) -> decltype(void(sizeof(M)));

#define GRIDLENS_MEMBER(number, name)                           \
  template <class T>                                            \
  struct Member<number, T, decltype(data_member(&T::name))> {   \
    static constexpr bool exists = true;                        \
    typedef decltype(T::name) Type;                             \
    enum : long { offset = (long)__INTADDR__(&((T*)0)->name) }; \
  };

template <class T, long Depth, bool Follow, long Name, long Offset, long... Names>
__device__ auto rows();

template <class T, long Depth, bool Follow, long Name, long... Names>
__device__ auto member_rows() {
  typedef Member<Name, T> M;
  if constexpr (M::exists) {
    return rows<typename M::Type, Depth, Follow, Name, M::offset, Names...>();
  } else {
    return List<>();
  }
}

template <class T, long Depth, bool Follow, long Name, long Offset, long... Names>
__device__ auto rows() {
  typedef typename Plain<T>::Type U;
  constexpr long form = Plain<T>::form;
  typedef typename Spelling<U, Depth == 0 || (Depth == 1 && Name == 0)>::Type Spelt;
  constexpr List<Row<Spelt, Depth, form, Name, Offset, bytes_of<U>(0)>> self;
  if constexpr (Depth == deepest) {
    return self;
  } else if constexpr (form == Array || (Follow && (form == Pointer || form == ConstPointer))) {
    typedef typename Plain<T>::Inner Inner;
    return self + rows<Inner, Depth + 1, Follow && form == Array, 0, 0, Names...>();
  } else if constexpr (__is_class(U)) {
    return (self + ... + member_rows<U, Depth + 1, Follow, Names, Names...>());
  } else {
    return self;
  }
}

template <class... T>
struct Types {};
template <long... N>
struct Numbers {};
template <long... A, long... B>
__device__ Numbers<A..., B...> operator+(Numbers<A...>, Numbers<B...>) {
  return {};
}

template <class... T, long... D, long... F, long... N, long... O, long... B>
__device__ Types<T...> types_in(List<Row<T, D, F, N, O, B>...>);
template <class... T, long... D, long... F, long... N, long... O, long... B>
__device__ auto numbers_in(List<Row<T, D, F, N, O, B>...>) {
  return (Numbers<>() + ... + Numbers<D, F, N, O, B>());
}

template <long... Names>
struct Probe {
  template <class... P>
  static __device__ auto of(void (*)(P...)) {
    return (List<>() + ... + rows<P, 0, true, 0, 0, Names...>());
  }
};

template <class T>
__device__ char gridlens_spelling;

}  // namespace gridlens_probe
