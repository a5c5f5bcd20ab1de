// NumPy arrays, as the kernels see them.
#pragma once

#include <nanobind/nanobind.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>

#include <cstring>
#include <optional>
#include <string_view>

#include "pool.hpp"
#include "problem.hpp"

namespace onehot {

namespace nb = nanobind;

inline PyArrayObject* as_array(nb::handle object) {
  return reinterpret_cast<PyArrayObject*>(object.ptr());
}

inline PyArray_Descr* as_dtype(nb::handle object) {
  if (!PyArray_DescrCheck(object.ptr())) throw nb::type_error("expected a NumPy dtype");
  return reinterpret_cast<PyArray_Descr*>(object.ptr());
}

inline std::optional<IndexType> index_type(PyArrayObject* array) {
  using enum IndexType;
  const int number = PyArray_TYPE(array);
  const npy_intp width = PyArray_ITEMSIZE(array);
  if (PyTypeNum_ISSIGNED(number))
    return width == 1 ? i8 : width == 2 ? i16 : width == 4 ? i32 : i64;
  if (PyTypeNum_ISUNSIGNED(number))
    return width == 1 ? u8 : width == 2 ? u16 : width == 4 ? u32 : u64;
  if (number == NPY_HALF) return f16;
  if (number == NPY_FLOAT) return f32;
  if (number == NPY_DOUBLE) return f64;
  const std::string_view name = PyArray_DESCR(array)->typeobj->tp_name;
  if (width == 2 && name.ends_with("bfloat16")) return bf16;
  return std::nullopt;
}

// Empty unless the kernels can read `object` as it is.
inline std::optional<Indices> readable_indices(nb::handle object) {
  if (!PyArray_CheckExact(object.ptr())) return std::nullopt;
  PyArrayObject* array = as_array(object);
  const std::optional<IndexType> type = index_type(array);
  if (!type || !PyArray_ISCARRAY_RO(array)) return std::nullopt;
  return Indices{PyArray_DATA(array), static_cast<size_t>(PyArray_SIZE(array)),
                 static_cast<size_t>(PyArray_ITEMSIZE(array)), *type};
}

struct Shape {
  int rank = 0;
  npy_intp sizes[NPY_MAXDIMS];

  // Empty on overflow.
  std::optional<size_t> bytes(PyArray_Descr* dtype) const {
    npy_intp total = PyDataType_ELSIZE(dtype);
    for (int i = 0; i < rank; ++i) {
      if (sizes[i] < 0 || __builtin_mul_overflow(total, sizes[i], &total)) return std::nullopt;
    }
    return static_cast<size_t>(total);
  }
};

// Whether the kernels can write an output of this shape and type straight into `object`.
inline bool is_writable(nb::handle object, const Shape& shape, PyArray_Descr* dtype,
                        const Indices& indices) {
  if (!PyArray_Check(object.ptr())) return false;
  PyArrayObject* array = as_array(object);
  const auto out = reinterpret_cast<std::uintptr_t>(PyArray_DATA(array));
  const auto in = reinterpret_cast<std::uintptr_t>(indices.data);
  return PyArray_CHKFLAGS(array, NPY_ARRAY_C_CONTIGUOUS | NPY_ARRAY_WRITEABLE) &&
         (PyArray_DESCR(array) == dtype || PyArray_EquivTypes(PyArray_DESCR(array), dtype)) &&
         PyArray_NDIM(array) == shape.rank &&
         PyArray_CompareLists(PyArray_DIMS(array), shape.sizes, shape.rank) &&
         (out + PyArray_NBYTES(array) <= in || in + indices.count * indices.width <= out);
}

// With null data, NumPy allocates its own.
inline nb::object array_over(void* data, const Shape& shape, PyArray_Descr* dtype) {
  Py_INCREF(dtype);
  PyObject* array = PyArray_NewFromDescr(&PyArray_Type, dtype, shape.rank, shape.sizes, nullptr,
                                         data, data ? NPY_ARRAY_CARRAY : 0, nullptr);
  if (array == nullptr) throw nb::python_error();
  return nb::steal(array);
}

struct Output {
  nb::object array;
  bool is_new = false;  // As in pool::Block.
};

// An uninitialised array. A large one borrows a block from the pool; the block's capsule is the
// base of the array and of every view of it, so the block goes back only when the last of them has
// died.
inline Output new_array(const Shape& shape, PyArray_Descr* dtype) {
  const std::optional<size_t> bytes = shape.bytes(dtype);
  if (!bytes) throw nb::value_error("the output is too large for an array");
  if (!pool::serves(*bytes)) return {array_over(nullptr, shape, dtype)};

  const pool::Block block = pool::take(*bytes);
  if (block.data == nullptr) {
    PyErr_Format(PyExc_MemoryError, "cannot allocate %zu bytes for the output", *bytes);
    throw nb::python_error();
  }
  nb::object owner = nb::capsule(new pool::Block(block), [](void* pointer) noexcept {
    const auto* borrowed = static_cast<pool::Block*>(pointer);
    pool::give_back(*borrowed);
    delete borrowed;
  });
  nb::object array = array_over(block.data, shape, dtype);
  if (PyArray_SetBaseObject(as_array(array), owner.release().ptr()) < 0) throw nb::python_error();
  return {std::move(array), block.is_new};
}

}  // namespace onehot
