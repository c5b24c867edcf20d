"""An FFT with only grpcio and generated stubs. docs/python.md says how to generate them."""

import os

import grpc
import numpy as np
from phasor.v1 import array_pb2, call_pb2, compute_pb2_grpc  # type: ignore[import-not-found]

signal = np.array([0, 1, 0, 0], "<c8")
request = call_pb2.FftRequest(
    inputs=[array_pb2.Array(dtype="COMPLEX64", shape=signal.shape, data=signal.tobytes())]
)
with grpc.insecure_channel(os.environ.get("PHASOR_SERVER", "127.0.0.1:50051")) as channel:
    output = compute_pb2_grpc.ComputeStub(channel).Fft(request, timeout=30).outputs[0]
print(np.frombuffer(output.data, "<c8").reshape(output.shape))
