// Counts the lines, words and bytes of a text, as wc does.

#include "gpuintrin_rs.h"

// What a byte does to a word. Some versions of wc pass over bytes that do not print.
enum { SPACE, LETTER, IGNORED };

enum { LINES, WORDS, BYTES, NUM_COUNTS };
enum { MAX_WAVES = 1024 / 32 };

static __gpu_local uint32_t wave_counts[MAX_WAVES][NUM_COUNTS]
    __attribute__((loader_uninitialized));

// Adds the counts of `text` to `totals`. `kinds` says what each byte value does, and `kind_before`
// whether the text goes on from a LETTER or a SPACE. Launch any number of blocks of whole waves.
__gpu_kernel void wc(const uint8_t *text, uint32_t size, const uint8_t *kinds,
                     uint32_t kind_before, uint32_t *totals) {
  const uint32_t thread = __gpu_thread_id_x(), threads = __gpu_num_threads_x();
  const uint32_t stride = __gpu_num_blocks_x() * threads;

  uint32_t wave_lines = 0, words = 0, bytes = 0;
  for (uint32_t base = __gpu_block_id_x() * threads; base < size; base += stride) {
    const uint32_t i = base + thread;
    const uint8_t byte = i < size ? text[i] : ' ';
    bytes += i < size;

    // One ballot finds the newlines of the whole wave.
    wave_lines += __builtin_popcountll(__gpu_ballot(~0ull, byte == '\n'));

    // A word starts at a letter that follows a space.
    if (kinds[byte] == LETTER) {
      uint32_t before = IGNORED;
      for (uint32_t j = i; j > 0 && before == IGNORED; --j)
        before = kinds[text[j - 1]];
      words += (before == IGNORED ? kind_before : before) == SPACE;
    }
  }

  // Each wave sums its lanes' counts, and leaves them in shared memory.
  const uint32_t wave_words = __gpu_lane_sum_u32(~0ull, words);
  const uint32_t wave_bytes = __gpu_lane_sum_u32(~0ull, bytes);
  if (__gpu_lane_id() == 0) {
    const uint32_t wave = thread / __gpu_num_lanes();
    wave_counts[wave][LINES] = wave_lines;
    wave_counts[wave][WORDS] = wave_words;
    wave_counts[wave][BYTES] = wave_bytes;
  }
  __gpu_sync_threads();

  // One thread for each count adds up the waves.
  if (thread < NUM_COUNTS) {
    uint32_t count = 0;
#pragma nounroll
    for (uint32_t wave = 0; wave < threads / __gpu_num_lanes(); ++wave)
      count += wave_counts[wave][thread];
    __atomic_fetch_add(&totals[thread], count, __ATOMIC_RELAXED);
  }
}
