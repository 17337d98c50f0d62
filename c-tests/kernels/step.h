// One of a kernel's calls. The buffers hold a layer of `stride` threads for each word of its record,
// after one for an amount that is not a constant. `first` moves on from layer to layer.

#define NEXT_LAYER(place) values[(first += stride) - stride + (place)]

#define STEP(words, AMOUNT, STATEMENT)                                         \
  {                                                                            \
    __attribute__((unused)) u32 n = AMOUNT;                                    \
    u64 w[words];                                                              \
    EACH_WORD w[i] = values[first + i * stride + thread];                      \
    STATEMENT;                                                                 \
    EACH_WORD results[first + i * stride + thread] = w[i];                     \
    first += words * stride;                                                   \
  }
