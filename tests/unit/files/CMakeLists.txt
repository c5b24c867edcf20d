find_package(PNG REQUIRED)

phasor_test(files phasor_files PNG::PNG)
