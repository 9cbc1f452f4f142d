# Compiles the GPU's STREAM kernels, if there is an nvcc. Java loads them through the driver.
find_program(RANKGAUGE_NVCC nvcc HINTS "$ENV{CUDA_HOME}/bin" PATHS /usr/local/cuda/bin)
set(fatbin "${LIBRARY_OUTPUT}/stream.fatbin")

if(RANKGAUGE_NVCC)
  set(source "${PROJECT_SOURCE_DIR}/src/main/cuda/stream.cu")
  # Code for each generation that this nvcc knows, and PTX for later ones.
  add_custom_command(OUTPUT "${fatbin}"
    COMMAND ${CMAKE_COMMAND} -E make_directory "${LIBRARY_OUTPUT}"
    COMMAND "${RANKGAUGE_NVCC}" --fatbin -arch=all-major "${source}" -o "${fatbin}"
    DEPENDS "${source}"
    VERBATIM)
  add_custom_target(cuda_kernels ALL DEPENDS "${fatbin}")
else()
  message(STATUS "There is no nvcc, so this build cannot measure a GPU's tables")
  file(REMOVE "${fatbin}")
endif()
