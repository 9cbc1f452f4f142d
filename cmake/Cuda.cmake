# Compiles the GPU's STREAM kernels, if there is an nvcc that works. Java loads them through the driver.
find_program(RANKGAUGE_NVCC nvcc HINTS "$ENV{CUDA_HOME}/bin" PATHS /usr/local/cuda/bin)
set(fatbin "${LIBRARY_OUTPUT}/stream.fatbin")
# Code for each generation that this nvcc knows, and PTX for later ones.
set(compile_kernels "${RANKGAUGE_NVCC}" --fatbin -arch=all-major)

# An nvcc may be too old, or refuse the host's compiler. Only success is cached.
if(NOT RANKGAUGE_NVCC)
  message(STATUS "There is no nvcc, so this build cannot measure a GPU's tables")
elseif(NOT RANKGAUGE_NVCC STREQUAL RANKGAUGE_WORKING_NVCC OR NOT EXISTS "${fatbin}")
  set(trial "${PROJECT_BINARY_DIR}/nvcc_trial")
  file(WRITE "${trial}.cu" "__global__ void trial() {}\n")
  execute_process(COMMAND ${compile_kernels} "${trial}.cu" -o "${trial}.fatbin"
    RESULT_VARIABLE failure OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
  if(failure EQUAL 0)
    set(RANKGAUGE_WORKING_NVCC "${RANKGAUGE_NVCC}" CACHE INTERNAL "")
  else()
    unset(RANKGAUGE_WORKING_NVCC CACHE)
    message(WARNING
      "${RANKGAUGE_NVCC} does not work, so this build cannot measure a GPU's tables: ${complaint}")
  endif()
endif()

if(RANKGAUGE_NVCC AND RANKGAUGE_WORKING_NVCC)
  set(source "${PROJECT_SOURCE_DIR}/src/main/cuda/stream.cu")
  add_custom_command(OUTPUT "${fatbin}"
    COMMAND ${CMAKE_COMMAND} -E make_directory "${LIBRARY_OUTPUT}"
    COMMAND ${compile_kernels} "${source}" -o "${fatbin}"
    DEPENDS "${source}"
    VERBATIM)
  add_custom_target(cuda_kernels ALL DEPENDS "${fatbin}")
else()
  file(REMOVE "${fatbin}")
endif()
