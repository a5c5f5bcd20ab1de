// The few vector operations that the paths are written in, for the instruction set being compiled.
//
//   select<Width>(classes, hot, on, off)
//     One vector, whose element i is on where classes[i] == hot. May read kVector classes.
//   store_matches<Width, Streaming>(to, a, b, on, off)
//     Stores kVector elements, of which element i is on where a[i] == b[i].
//
// A set that defines ONEHOT_SHUFFLES has kWindow, the bytes that one shuffle can choose from, and:
//
//   load_windows(bytes, starts) and shuffle(windows, picks)
//     Together one vector, whose byte i is bytes[starts[i / kWindow] + picks[i]].
//   load_window(bytes)
//     As load_windows, with every start 0.
//   narrow(indices)
//     kVector 64-bit indices as bytes, with 255 for all from 255 up. A set may add other widths.
#pragma once

#if defined(__AVX512VBMI__)
#include "simd/avx512.hpp"
#elif defined(__AVX2__)
#include "simd/avx2.hpp"
#elif defined(ONEHOT_NEON)
#include "simd/neon.hpp"
#else
#include "simd/portable.hpp"
#endif
