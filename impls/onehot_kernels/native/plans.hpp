// Remembers what the Python layer made of recent arguments. Checking them takes many times longer
// than a small one-hot, and this skips the checks on a repeat without restating any of their rules.
// The GIL is the lock.
#pragma once

#include <array>
#include <utility>

#include "arrays.hpp"

namespace onehot {

// All of a call but its arrays.
struct Plan {
  nb::object dtype;
  size_t depth;
  int axis;
  Value on, off;
  Rules rules;
  bool strict;     // Whether an index without a class may have to be refused.
  size_t threads;  // A limit, or 0 for none.
};

class Plans {
 public:
  // The arguments other than the arrays, in a tuple; the rank of the indices; and the dtype of
  // `out`, or None.
  struct Key {
    nb::handle arguments;
    int rank;
    nb::handle out_dtype;
  };

  const Plan* find(const Key& key) {
    for (size_t i = 0; i < count_; ++i) {
      if (!matches(entries_[i], key)) continue;
      if (i != 0) std::swap(entries_[i], entries_[0]);
      return &entries_[0].plan;
    }
    return nullptr;
  }

  void add(const Key& key, const Plan& plan) {
    for (nb::handle argument : key.arguments) {
      if (!is_immutable(argument.ptr())) return;
    }
    if (find(key)) return;
    const size_t slot = count_ < entries_.size() ? count_++ : evictions_++ % entries_.size();
    entries_[slot] = {nb::borrow(key.arguments), key.rank, nb::borrow(key.out_dtype), plan};
  }

 private:
  struct Entry {
    nb::object arguments;
    int rank;
    nb::object out_dtype;
    Plan plan;
  };

  static bool is_immutable(PyObject* x) {
    return x == Py_None || PyBool_Check(x) || PyLong_CheckExact(x) || PyFloat_CheckExact(x) ||
           PyComplex_CheckExact(x) || PyUnicode_CheckExact(x) || PyArray_DescrCheck(x) ||
           PyType_Check(x) || (PyArray_IsScalar(x, Generic) && !PyArray_IsScalar(x, Void));
  }

  // Stricter than ==, under which 0.0 is -0.0 and True is 1.
  static bool same(PyObject* a, PyObject* b) {
    if (a == b) return true;
    if (Py_TYPE(a) != Py_TYPE(b)) return false;
    if (PyLong_CheckExact(a) || PyUnicode_CheckExact(a))
      return PyObject_RichCompareBool(a, b, Py_EQ) == 1;
    if (PyFloat_CheckExact(a)) {
      const double x = PyFloat_AS_DOUBLE(a), y = PyFloat_AS_DOUBLE(b);
      return std::memcmp(&x, &y, sizeof x) == 0;
    }
    if (PyArray_IsScalar(a, Number)) {
      alignas(npy_clongdouble) Byte x[sizeof(npy_clongdouble)] = {}, y[sizeof x] = {};
      PyArray_ScalarAsCtype(a, x);
      PyArray_ScalarAsCtype(b, y);
      return std::memcmp(x, y, sizeof x) == 0;
    }
    return false;
  }

  static bool matches(const Entry& entry, const Key& key) {
    PyObject *known = entry.arguments.ptr(), *given = key.arguments.ptr();
    if (entry.rank != key.rank || !entry.out_dtype.is(key.out_dtype)) return false;
    if (PyTuple_GET_SIZE(known) != PyTuple_GET_SIZE(given)) return false;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(given); ++i) {
      if (!same(PyTuple_GET_ITEM(known, i), PyTuple_GET_ITEM(given, i))) return false;
    }
    return true;
  }

  std::array<Entry, 16> entries_;
  size_t count_ = 0;
  size_t evictions_ = 0;
};

}  // namespace onehot
