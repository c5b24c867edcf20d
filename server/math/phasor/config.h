#ifndef PHASOR_CONFIG_H_
#define PHASOR_CONFIG_H_

// Marks a small function that is compiled for the host and, under nvcc and NVRTC, for the device.
#if defined(__CUDACC_RTC__)
#define PHASOR_HOST_DEVICE __device__ __forceinline__
#elif defined(__CUDACC__)
#define PHASOR_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define PHASOR_HOST_DEVICE inline __attribute__((always_inline))
#endif

// Marks a function template for rare inputs, kept out of line so that its callers stay small.
#if defined(__CUDACC_RTC__)
#define PHASOR_COLD __device__ __attribute__((noinline))
#elif defined(__CUDACC__)
#define PHASOR_COLD __host__ __device__ __attribute__((noinline))
#else
#define PHASOR_COLD __attribute__((noinline, cold))
#endif

#endif  // PHASOR_CONFIG_H_
