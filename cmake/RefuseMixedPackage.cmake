message(FATAL_ERROR "This build links both cuFFT and FFTW, whose GPL forbids shipping it. "
  "Configure it with -DPHASOR_CUDA=OFF for a CPU package, or -DPHASOR_CPU=OFF for a CUDA one.")
