cmake_minimum_required(VERSION 3.20)
project(onehot_kernels LANGUAGES CXX)

option(ONEHOT_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS NumPy)
if(NOT Python_NumPy_FOUND)
  message(FATAL_ERROR "NumPy's headers were not found: the build requires \"numpy>=2.0\".")
endif()
find_package(nanobind CONFIG REQUIRED)
find_package(Threads REQUIRED)

if(ONEHOT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -g -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  set(CMAKE_CXX_FLAGS_RELEASE "")
  set(keep_symbols NOSTRIP)
endif()

set(native impls/onehot_kernels/native)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS ${keep_symbols}
  ${native}/module.cpp ${native}/isa.cpp ${native}/machine.cpp ${native}/pool.cpp ${native}/threads.cpp)
target_compile_options(_native PRIVATE -Wall -Wextra)
target_link_libraries(_native PRIVATE Python::NumPy Threads::Threads)

# kernels.cpp is compiled once for each instruction set, into a namespace of that name.
function(add_kernels isa)
  add_library(kernels_${isa} OBJECT ${native}/kernels.cpp)
  target_compile_definitions(kernels_${isa} PRIVATE ONEHOT_ISA=${isa})
  target_compile_options(kernels_${isa} PRIVATE -Wall -Wextra -fno-trapping-math ${ARGN})
  target_include_directories(kernels_${isa} PRIVATE ${native})
  target_link_libraries(_native PRIVATE kernels_${isa})
endfunction()

# Portable comes first: the linker keeps the first copy of an inline function, and that copy must
# run on every processor.
add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_kernels(avx2 -mavx2)
  add_kernels(avx512 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mprefer-vector-width=512)
  target_compile_definitions(_native PRIVATE ONEHOT_X86)
endif()

install(TARGETS _native LIBRARY DESTINATION onehot_kernels)
