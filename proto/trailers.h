#ifndef PHASOR_PROTO_TRAILERS_H_
#define PHASOR_PROTO_TRAILERS_H_

namespace phasor::wire {

// Comes with an error that is the worker's own, and not the network's. The worker has then done
// with all that the RPC asked of it.
inline constexpr char kSettledTrailer[] = "phasor-settled";

}  // namespace phasor::wire

#endif  // PHASOR_PROTO_TRAILERS_H_
