find_package(PkgConfig REQUIRED)
find_package(TBB CONFIG REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3>=3.3.9 fftw3f>=3.3.9)
find_library(FFTW_THREADS fftw3_threads HINTS ${FFTW_LIBRARY_DIRS} REQUIRED)
find_library(FFTWF_THREADS fftw3f_threads HINTS ${FFTW_LIBRARY_DIRS} REQUIRED)

phasor_layer(cpu phasor_device phasor_math absl::function_ref TBB::tbb
  ${FFTW_THREADS} ${FFTWF_THREADS} PkgConfig::FFTW)
# None of these changes a result: they let loops become vector code.
target_compile_options(phasor_cpu PRIVATE
  -fvect-cost-model=dynamic -fno-math-errno -fno-trapping-math -fwrapv -Wno-psabi)
# So that arithmetic gives the same bits on any processor, and wherever a block happens to end.
set_source_files_properties(fast_loops.cc op_loops.cc PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
