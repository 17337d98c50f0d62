// Cooperative groups and the wave functions beside them, in waves of 32 and 64. An argument names a kernel with a bug.

#include <gpuintrin_rs_cpu.hpp>

#include <gpuintrin_rs/cpu/groups.hpp>

#include <assert.h>
#include <string.h>

namespace cg = cooperative_groups;
using gpuintrin::cpu::run;
using gpuintrin::cpu::shape;

__device__ int value_of(unsigned thread) { return int(thread * 2654435761u >> 24) - 100; }

// `members` has the block's rank of each thread that the group should have.
template <class Group> __device__ void check(const Group &group, const unsigned *members, unsigned size) {
  const unsigned me = cg::this_thread_block().thread_rank(), rank = group.thread_rank();
  assert(group.size() == size && rank < size && members[rank] == me);
  assert(group.shfl(me, size - 1) == members[size - 1] && group.shfl_up(me, 2) == members[rank < 2 ? rank : rank - 2]);
  assert(group.shfl_down(0.5 * me, 1) == 0.5 * members[rank + 1 < size ? rank + 1 : rank]);

  int sum = 0, before = 0, least = 999, most = -999, parity = 0, are_equal;
  unsigned hash = 0, prefix = 0;
  unsigned long long positive = 0, peers = 0;
  for (unsigned i = 0; i < size; ++i) {
    const int x = value_of(members[i]);
    sum += x, before += i < rank ? x : 0, least = min(least, x), most = max(most, x), parity ^= x;
    hash = hash * 31 + members[i], prefix = i == rank ? hash : prefix;
    positive |= (x > 0 ? 1ull : 0) << i, peers |= (x % 3 == value_of(me) % 3 ? 1ull : 0) << i;
  }
  const int x = value_of(me);
  assert(group.ballot(x > 0) == positive && group.any(x > 0) == (most > 0) && group.all(x > 0) == (least > 0));
  assert(group.match_any(x % 3) == peers && __popcll(group.match_all(1.5, are_equal)) == int(size) && are_equal);
  assert(cg::reduce(group, x, cg::plus<int>()) == sum && cg::reduce(group, x, cg::bit_xor<int>()) == parity);
  assert(cg::reduce(group, float(x), cg::less<float>()) == least && cg::reduce(group, x, cg::greater<int>()) == most);
  assert(cg::inclusive_scan(group, x) == before + x && cg::exclusive_scan(group, x) == before);

  // The hash is associative, but not commutative.
  const auto append = [](uint2 a, uint2 b) { return make_uint2(a.x * b.y + b.x, a.y * b.y); };
  assert(cg::reduce(group, make_uint2(me, 31), append).x == hash);
  assert(cg::inclusive_scan(group, make_uint2(me, 31), append).x == prefix);
  assert(cg::invoke_one_broadcast(group, [](unsigned id) { return id; }, me) == members[0]);

  __shared__ unsigned shared[128];
  shared[me] = me;
  cg::thread_group(group).sync();
  assert(shared[members[(rank + 1) % size]] == members[(rank + 1) % size]);
  cg::sync(group);
}

// Checks that the group has the threads of this wave with the same label as this one.
template <class Group, class Label> __device__ void check(const Group &group, Label label) {
  const unsigned me = cg::this_thread_block().thread_rank();
  unsigned members[64], size = 0;
  for (unsigned thread = me - __lane_id(); thread < me - __lane_id() + warpSize; ++thread)
    if (label(thread) == label(me))
      members[size++] = thread;
  check(group, members, size);
}

template <unsigned SIZE> __global__ void tiles() {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<SIZE> tile = cg::tiled_partition<SIZE>(block); // wide
  assert(tile.meta_group_rank() == block.thread_rank() / SIZE && tile.meta_group_size() == 128 / SIZE);
  // The tiles of a wave diverge.
  if (tile.meta_group_rank() % 3 == 1)
    return;
  check(tile, [](unsigned thread) { return thread / SIZE; });
  const auto pair = cg::tiled_partition<2>(tile);
  assert(pair.meta_group_rank() == tile.thread_rank() / 2 && pair.meta_group_size() == SIZE / 2);
  assert(pair.shfl_xor(block.thread_rank(), 1) == (block.thread_rank() ^ 1));
}

template <unsigned SIZE> __global__ void tiles_of_several_waves() {
  __shared__ cg::block_tile_memory<512> memory;
  __shared__ unsigned shared[512];
  const cg::thread_block block = cg::this_thread_block(memory);
  const auto tile = cg::tiled_partition<SIZE>(block); // ragged
  const unsigned me = block.thread_rank(), first = me - me % SIZE;
  assert(tile.thread_rank() == me % SIZE && tile.meta_group_rank() == me / SIZE && tile.meta_group_size() == 512 / SIZE);
  // The others go on without this tile.
  if (tile.meta_group_rank() == 1)
    return;
  int sum = 0, before = 0;
  for (unsigned thread = first; thread < first + SIZE; ++thread)
    sum += value_of(thread), before += thread < me ? value_of(thread) : 0;
  assert(cg::reduce(tile, value_of(me), cg::plus<int>()) == sum && cg::exclusive_scan(tile, value_of(me)) == before);
  assert(tile.shfl(0.5 * me, 70) == 0.5 * (first + 70) && tile.any(me == first + 99) && !tile.all(me != first + 99));
  const auto inner = cg::tiled_partition<128>(tile);
  assert(inner.meta_group_rank() == me % SIZE / 128 && cg::tiled_partition<8>(inner).meta_group_rank() == me % 128 / 8);
  for (unsigned round = 0; round < 3; ++round) {
    shared[me] = me + round;
    cg::thread_group(inner).sync();
    assert(shared[me ^ 64] == (me ^ 64) + round);
    tile.sync();
  }
}

__global__ void a_wide_tile_orders_only_its_threads() {
  __shared__ int shared[256];
  shared[threadIdx.x] = 1;
  cg::tiled_partition<128>(cg::this_thread_block()).sync();
  if (threadIdx.x >= 128)
    assert(shared[threadIdx.x - 128]); // other_tile
}

__global__ void partitions() {
  const unsigned me = cg::this_thread_block().thread_rank(), lane = __lane_id();
  check(cg::tiled_partition(cg::this_thread_block(), 16), [](unsigned thread) { return thread / 16; });
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group third = cg::labeled_partition(tile, me % 3), side = cg::binary_partition(tile, me % 5 == 0);
  check(third, [](unsigned thread) { return thread / 32 * 3 + thread % 3; });
  assert(third.meta_group_size() == 3 && third.meta_group_rank() == me % 32 % 3 && side.meta_group_size() == 2);
  assert(side.meta_group_rank() == (me % 5 == 0) && cg::binary_partition(tile, true).meta_group_rank() == 0);
  if (lane % 3 == 0) {
    const cg::coalesced_group active = cg::coalesced_threads();
    check(active, [](unsigned thread) { return thread % warpSize % 3; });
    check(cg::tiled_partition(active, 4), [](unsigned thread) {
      return thread % warpSize % 3 ? 99 : thread % warpSize / 12;
    });
  }
}

__global__ void blocks(const int *in, unsigned *ranks, float2 *totals) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::grid_group grid = cg::this_grid();
  assert(block.size() == 128 && block.thread_index().z == threadIdx.z && block.group_index().y == blockIdx.y);
  assert(grid.size() == 768 && grid.block_rank() == blockIdx.y * 3 + blockIdx.x && block.group_dim().y == 4);
  __stcs(&ranks[grid.thread_rank()], unsigned(grid.thread_rank()));
  __shared__ int shared[75];
  cg::memcpy_async(block, shared, 75, in, 80);
  cg::wait(block);
  assert(shared[block.thread_rank() % 75] == __ldcg(&in[block.thread_rank() % 75]));
  cg::invoke_one(block, [=] { atomicAdd(totals, make_float2(1, 2)); });

  int are_equal = 1;
  const unsigned lane = __lane_id();
  assert(__isShared(shared) && !__isGlobal(shared) && __isGlobal(totals) && __isLocal(&are_equal));
  assert(__lanemask_lt() == (1ull << lane) - 1);
  assert(__match_any_sync(~0ull, 1ll << 40 << lane / 4) == 15ull << (lane & ~3));
  assert(__match_all_sync(~0ull, lane, &are_equal) == 0 && !are_equal && __reduce_add_sync(~0ull, 1) == warpSize);
  assert(__reduce_min_sync(~0ull, int(lane) - 1) == -1 && __reduce_max_sync(~0ull, lane - 1) == ~0u);
  const long long start = clock64();
  assert(clock64() >= start);
}

__global__ void tile_sync_orders_only_its_tile() {
  __shared__ int shared[128];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  shared[threadIdx.x] = 1;
  tile.sync();
  assert(shared[threadIdx.x ^ 8]); // race
}

__global__ void half_of_a_tile() {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  if (tile.thread_rank() < 4)
    cg::reduce(tile, 1, cg::plus<int>()); // half_of_a_tile
  __syncthreads();
}

int main(int count, char **arguments) {
  if (count > 1 && !strcmp(arguments[1], "other_tile"))
    return run(shape(1, 256), a_wide_tile_orders_only_its_threads);
  if (count > 1 && !strcmp(arguments[1], "ragged"))
    return run(shape(1, 128), tiles_of_several_waves<256>);
  if (count > 1) {
    const bool is_race = !strcmp(arguments[1], "race"), is_wide = !strcmp(arguments[1], "wide");
    return run(shape(1, 128), is_race ? tile_sync_orders_only_its_tile : is_wide ? tiles<64> : half_of_a_tile);
  }
  for (unsigned lanes = 32; lanes <= 64; lanes += 32) {
    gpuintrin_cpu_launch launch = shape(1, dim3(16, 4, 2));
    launch.wave_size = lanes;
    launch.seed = lanes;
    assert(run(launch, tiles<4>) == 0 && run(launch, tiles<32>) == 0 && run(launch, partitions) == 0);
    assert(lanes == 32 || run(launch, tiles<64>) == 0);

    int in[80];
    unsigned ranks[768];
    float2 totals = {0, 0};
    for (unsigned i = 0; i < 80; ++i)
      in[i] = value_of(i);
    launch.blocks[0] = 3, launch.blocks[1] = 2;
    assert(run(launch, blocks, in, ranks, &totals) == 0 && totals.x == 6 && totals.y == 12);
    for (unsigned i = 0; i < 768; ++i)
      assert(ranks[i] == i);

    launch.blocks[0] = 1, launch.threads[2] = 8;
    assert(run(launch, tiles_of_several_waves<128>) == 0 && run(launch, tiles_of_several_waves<256>) == 0);
  }
}
