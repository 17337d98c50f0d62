// The whole kernels on hand-written collectives.

#include "shuffles.cuh"

auto instances = cuda::std::make_tuple(
    matvec<Loops>, dots<Loops>,
    rms_norm<EveryThread>, rms_norm<EveryWarp>, rms_norm<FirstWarp>,
    layer_norm<EveryThread>, layer_norm<EveryWarp>, layer_norm<FirstWarp>,
    short_softmax<Loops>, short_softmax<Redux>,
    sort_rows<Loops>, scan<EveryThread>);
