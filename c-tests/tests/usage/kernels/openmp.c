// Prints what the probe gives in a target region. A BARE region needs no device runtime.

#include <stdio.h>

#pragma omp begin declare target
#include "probe.h"
#pragma omp end declare target

static uint32_t results[256 * FIELDS];

int main(void) {
  uint32_t *out = results;
#ifdef BARE
#pragma omp target teams ompx_bare num_teams(2) thread_limit(128) map(from : out[ : 256 * FIELDS])
#else
#pragma omp target map(from : out[ : FIELDS])
#endif
  {
    probe(out);
    // The library is callable in the region itself too.
    out[__gpu_global_id(__GPU_X_DIM) * FIELDS] = __gpu_num_lanes();
  }
  for (int field = 0; field < FIELDS; field++)
    printf("%u\n", out[field]);
}
