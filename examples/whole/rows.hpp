// The shape of the kernels that sort or select rows of up to COUNT * THREADS keys. Choose it with -DCOUNT=32 -DTHREADS=16,
// for example. Up to 32 threads are a tile, and more are a block. Launch a block of BLOCK threads for every ROWS rows.

#pragma once

#include "common.hpp"

#ifndef COUNT
#define COUNT 16
#define THREADS 4
#endif

#if THREADS <= 32
namespace team = gpuintrin::tile;
#else
namespace team = gpuintrin::block;
#endif

enum { BLOCK = THREADS <= 32 ? 128 : THREADS, ROWS = BLOCK / THREADS };
typedef team::row_scratch<THREADS, COUNT> Scratch;

// How many blocks fit a multiprocessor if each thread has this many registers.
constexpr int blocks_with(int registers) { return 65536 / registers / BLOCK; }

// This thread's row. Past the last row its length is 0, so that all threads can make the same calls.
struct Row {
  uint32_t slot, thread, length;
  uint64_t index;

  DEVICE Row(uint32_t rows, uint32_t columns) {
    __gpu_assume_block_size(BLOCK, 1, 1);
    slot = __gpu_thread_id_x() / THREADS, thread = __gpu_thread_id_x() % THREADS;
    index = __gpu_block_id_x() * ROWS + slot;
    length = index < rows ? columns : 0;
  }
};
