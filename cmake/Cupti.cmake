# Finds CUPTI's headers, which are all that the build needs to measure GPUs. Without them, a run says
# that it could not.
option(RANKGAUGE_CUPTI "Trace GPUs, if CUPTI's headers are found" ON)

set(toolkits ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda)
find_path(CUPTI_HEADERS cupti.h HINTS ${toolkits} PATH_SUFFIXES include extras/CUPTI/include)
find_path(CUPTI_CUDA_HEADERS cuda.h HINTS ${toolkits} PATH_SUFFIXES include)

# A toolkit may be incomplete, or older than CUDA 11.
set(cupti_compiles FALSE)
if(RANKGAUGE_CUPTI AND CUPTI_HEADERS AND CUPTI_CUDA_HEADERS)
  set(trial "${PROJECT_BINARY_DIR}/cupti_trial.cpp")
  file(WRITE "${trial}" "#include <cupti.h>\nCUpti_ActivityMemcpyPtoP record;\nint main() {}\n")
  try_compile(CUPTI_HEADERS_COMPILE "${PROJECT_BINARY_DIR}/cupti_trial" "${trial}"
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${CUPTI_HEADERS};${CUPTI_CUDA_HEADERS}"
    OUTPUT_VARIABLE complaint)
  set(cupti_compiles ${CUPTI_HEADERS_COMPILE})
  if(NOT cupti_compiles)
    message(WARNING "CUPTI's headers in ${CUPTI_HEADERS} do not compile: ${complaint}")
  endif()
endif()

if(cupti_compiles)
  set(CUPTI_INCLUDES "${CUPTI_HEADERS}" "${CUPTI_CUDA_HEADERS}")
  set(UNUSED_GPU_SOURCES no_tracing)
else()
  message(STATUS "Without CUPTI's headers, this build does not measure GPUs")
  set(UNUSED_GPU_SOURCES "activity|cupti_library|device_graphs|tracing")
endif()
