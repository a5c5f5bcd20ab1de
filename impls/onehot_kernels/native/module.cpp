// onehot_kernels._native. Its functions are described in _native.pyi.
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "arrays.hpp"
#include "isa.hpp"
#include "machine.hpp"
#include "plans.hpp"
#include "threads.hpp"

namespace onehot {
namespace {

// Leaked, because it holds Python objects and would be destroyed after the interpreter.
Plans& plans = *new Plans;

// Handing the GIL over and winning it back can take far longer than a small call.
template <class Work>
auto without_gil_if_large(size_t bytes, const Work& work) {
  constexpr size_t kLarge = 64 << 10;
  if (bytes < kLarge) return work();
  const nb::gil_scoped_release released;
  return work();
}

Value repeated(const nb::bytes& element) {
  if (!std::has_single_bit(element.size()) || element.size() > kMaxWidth) {
    throw nb::value_error("an element must have 1, 2, 4, 8 or 16 bytes");
  }
  Value value;
  for (size_t i = 0; i < sizeof value.bytes; i += element.size()) {
    std::memcpy(value.bytes + i, element.c_str(), element.size());
  }
  return value;
}

Shape to_shape(const nb::tuple& sizes) {
  if (sizes.size() > NPY_MAXDIMS) throw nb::value_error("the output has too many dimensions");
  Shape shape;
  for (nb::handle size : sizes) shape.sizes[shape.rank++] = nb::cast<npy_intp>(size);
  return shape;
}

Shape output_shape(PyArrayObject* indices, const Plan& plan) {
  Shape shape;
  shape.rank = PyArray_NDIM(indices) + 1;
  if (plan.axis < 0 || plan.axis >= shape.rank || shape.rank > NPY_MAXDIMS) {
    throw nb::value_error("the plan does not fit the indices");
  }
  for (int i = 0; i < shape.rank; ++i) {
    shape.sizes[i] = i == plan.axis ? static_cast<npy_intp>(plan.depth)
                                    : PyArray_DIM(indices, i - (i > plan.axis));
  }
  return shape;
}

Plans::Key key_of(const nb::tuple& arguments, nb::handle indices, nb::handle out) {
  const bool given = PyArray_Check(out.ptr());
  return {arguments, PyArray_NDIM(as_array(indices)),
          given ? reinterpret_cast<PyObject*>(PyArray_DESCR(as_array(out))) : Py_None};
}

Path execute(const Plan& plan, const Indices& indices, const Output& out,
             std::optional<bool> streaming) {
  PyArrayObject* array = as_array(out.array);
  if (PyArray_SIZE(array) == 0) return Path::scatter;
  size_t inner = 1;
  for (int i = plan.axis + 1; i < PyArray_NDIM(array); ++i) inner *= PyArray_DIM(array, i);
  const Problem problem{indices,
                        static_cast<Byte*>(PyArray_DATA(array)),
                        plan.depth,
                        inner,
                        static_cast<size_t>(PyArray_ITEMSIZE(array)),
                        plan.on,
                        plan.off,
                        plan.rules,
                        out.is_new};

  const Kernels& kernels = active_kernels();
  Schedule chosen = schedule(problem, plan.threads);
  chosen.streaming = streaming.value_or(chosen.streaming);
  return without_gil_if_large(problem.bytes(), [&] { return kernels.one_hot(problem, chosen); });
}

Path run(const Plan& plan, nb::handle array, nb::handle out, std::optional<bool> streaming) {
  const std::optional<Indices> indices = readable_indices(array);
  if (!indices ||
      !is_writable(out, output_shape(as_array(array), plan), as_dtype(plan.dtype), *indices)) {
    throw nb::value_error("the kernels cannot use these arrays as they are");
  }
  return execute(plan, *indices, {nb::borrow(out)}, streaming);
}

nb::object replay(const nb::tuple& arguments, nb::handle array, nb::handle out) {
  const std::optional<Indices> indices = readable_indices(array);
  const Plan* known = indices ? plans.find(key_of(arguments, array, out)) : nullptr;
  if (known == nullptr) return nb::none();

  const Plan plan = *known;  // Another thread may evict the original once the GIL is released.
  const Shape shape = output_shape(as_array(array), plan);
  PyArray_Descr* dtype = as_dtype(plan.dtype);
  if (shape.bytes(dtype).value_or(0) == 0) return nb::none();
  if (!out.is_none() && !is_writable(out, shape, dtype, *indices)) return nb::none();
  if (plan.strict) {
    const Kernels& kernels = active_kernels();
    const auto check = [&] { return kernels.all_are_valid(*indices, plan.depth, plan.rules); };
    if (!without_gil_if_large(indices->count * indices->width, check)) return nb::none();
  }

  Output result = out.is_none() ? new_array(shape, dtype) : Output{nb::borrow(out)};
  execute(plan, *indices, result, std::nullopt);
  return std::move(result.array);
}

nb::object ceiling(nb::handle array, const nb::tuple& sizes, nb::handle dtype, nb::handle out,
                   Fill way, size_t threads, Byte byte) {
  const std::optional<Indices> indices = readable_indices(array);
  const Shape shape = to_shape(sizes);
  if (!indices || (!out.is_none() && !is_writable(out, shape, as_dtype(dtype), *indices))) {
    throw nb::value_error("the kernels cannot use these arrays as they are");
  }
  nb::object result = out.is_none() ? new_array(shape, as_dtype(dtype)).array : nb::borrow(out);
  Byte* data = static_cast<Byte*>(PyArray_DATA(as_array(result)));
  const size_t bytes = PyArray_NBYTES(as_array(result));

  const Kernels& kernels = active_kernels();
  const Schedule chosen = schedule_on(threads, bytes);
  without_gil_if_large(bytes, [&] { kernels.ceiling(*indices, data, bytes, way, byte, chosen); });
  return result;
}

}  // namespace
}  // namespace onehot

NB_MODULE(_native, m) {
  using namespace onehot;
  using namespace nb::literals;
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();

  nb::enum_<Path>(m, "Path")
      .value("scatter", Path::scatter)
      .value("pattern", Path::pattern)
      .value("compare", Path::compare)
      .value("interleave", Path::interleave);
  nb::enum_<Fill>(m, "Fill")
      .value("vector", Fill::vector)
      .value("memset", Fill::memset)
      .value("string", Fill::string)
      .value("streaming", Fill::streaming)
      .value("two_stripes", Fill::two_stripes)
      .value("four_stripes", Fill::four_stripes);

  nb::class_<Plan>(m, "Plan")
      .def(
          "__init__",
          [](Plan* self, nb::object dtype, size_t depth, int axis, const nb::bytes& on,
             const nb::bytes& off, bool wrap, bool strict, size_t threads,
             std::optional<std::int64_t> ignore_index) {
            const auto width = static_cast<size_t>(PyDataType_ELSIZE(as_dtype(dtype)));
            if (on.size() != width || off.size() != width) {
              throw nb::value_error("on and off must each be one element");
            }
            const Rules rules{wrap, ignore_index};
            new (self)
                Plan{dtype, depth, axis, repeated(on), repeated(off), rules, strict, threads};
          },
          "dtype"_a, "depth"_a, "axis"_a, "on"_a, "off"_a, "wrap"_a, "strict"_a, "threads"_a,
          "ignore_index"_a = nb::none())
      .def("run", run, "indices"_a, "out"_a, "streaming"_a = nb::none())
      .def(
          "remember",
          [](const Plan& plan, const nb::tuple& arguments, nb::handle indices, nb::handle out) {
            if (PyArray_Check(indices.ptr())) plans.add(key_of(arguments, indices, out), plan);
          },
          "arguments"_a, "indices"_a, "out"_a.none());

  m.attr("MAX_THREADS") = kMaxThreads;
  m.def("replay", replay, nb::arg(), nb::arg().none(), nb::arg().none());
  m.def("ceiling", ceiling, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(),
        nb::arg());
  m.def("empty", [](const nb::tuple& sizes, nb::handle dtype) {
    return new_array(to_shape(sizes), as_dtype(dtype)).array;
  });
  m.def("view", [](std::uintptr_t address, const nb::tuple& sizes, nb::handle dtype) {
    return array_over(reinterpret_cast<void*>(address), to_shape(sizes), as_dtype(dtype));
  });
  m.def("release_memory", pool::release);
  m.def("set_pool_limit", pool::set_limit);
  m.def("idle_bytes", pool::idle_bytes);
  m.def("cache_bytes", cache_bytes);
  m.def("usable_cpus", usable_cpus);
  m.def("isas", [] {
    std::vector<std::string> names;
    for (const Kernels* kernels : usable_kernels()) names.emplace_back(kernels->name);
    return names;
  });
  m.def("isa", [] { return active_kernels().name; });
}
