# The measurement of GPUs. It is part of the recorder, of which a process has only one, as CUPTI has
# only one subscriber. Only CUPTI's headers are needed, and without them it tells that it cannot trace.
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

target_sources(recorder PRIVATE
  ${CPP}/recorder/devices.cpp ${CPP}/recorder/gpu_calls.cpp ${CPP}/gpu/courier.cpp
  ${CPP}/gpu/coverage.cpp ${CPP}/gpu/driver.cpp ${CPP}/gpu/session.cpp)
if(cupti_compiles)
  target_sources(recorder PRIVATE
    ${CPP}/gpu/activity.cpp ${CPP}/gpu/cupti_library.cpp ${CPP}/gpu/device_graphs.cpp
    ${CPP}/gpu/tracing.cpp)
  target_include_directories(recorder SYSTEM PRIVATE "${CUPTI_HEADERS}" "${CUPTI_CUDA_HEADERS}")
else()
  message(STATUS "Without CUPTI's headers, this build does not measure GPUs")
  target_sources(recorder PRIVATE ${CPP}/gpu/no_tracing.cpp)
endif()

add_library(rankgauge_injection SHARED ${CPP}/gpu/injection.cpp)
target_link_libraries(rankgauge_injection PRIVATE rankgauge_recorder_1)
