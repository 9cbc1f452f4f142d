# The measurement of GPUs. It is part of the recorder, of which a process has only one, as CUPTI has
# only one subscriber. Only CUPTI's headers are needed, and without them it tells that it cannot trace.
option(RANKGAUGE_CUPTI "Trace GPUs, if CUPTI's headers are found" ON)

set(toolkits ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda)
find_path(CUPTI_HEADERS cupti.h HINTS ${toolkits} PATH_SUFFIXES include extras/CUPTI/include)
find_path(CUPTI_CUDA_HEADERS cuda.h HINTS ${toolkits} PATH_SUFFIXES include)

target_sources(recorder PRIVATE
  ${CPP}/recorder/devices.cpp ${CPP}/recorder/gpu_calls.cpp ${CPP}/gpu/courier.cpp
  ${CPP}/gpu/coverage.cpp ${CPP}/gpu/driver.cpp ${CPP}/gpu/session.cpp)
if(RANKGAUGE_CUPTI AND CUPTI_HEADERS AND CUPTI_CUDA_HEADERS)
  target_sources(recorder PRIVATE
    ${CPP}/gpu/activity.cpp ${CPP}/gpu/cupti_library.cpp ${CPP}/gpu/tracing.cpp)
  target_include_directories(recorder SYSTEM PRIVATE "${CUPTI_HEADERS}" "${CUPTI_CUDA_HEADERS}")
else()
  message(STATUS "Without CUPTI's headers, this build does not measure GPUs")
  target_sources(recorder PRIVATE ${CPP}/gpu/no_tracing.cpp)
endif()

add_library(rankgauge_injection SHARED ${CPP}/gpu/injection.cpp)
target_link_libraries(rankgauge_injection PRIVATE rankgauge_recorder_1)
