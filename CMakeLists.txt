# Builds the native libraries and generates the Java side of them. Maven runs this; see pom.xml.
cmake_minimum_required(VERSION 3.20)
project(rankgauge CXX)

set(RANKGAUGE_VERSION "" CACHE STRING "The project's version")
set(JAVA_HOME "" CACHE PATH "The JDK")
set(JAVACPP_JAR "" CACHE FILEPATH "JavaCPP's jar")
set(JAVA_OUTPUT "" CACHE PATH "Where the generated Java sources go")
set(LIBRARY_OUTPUT "" CACHE PATH "Where the libraries go")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(CompilerFlags)
include(Cuda)
include(JavaCpp)
include(MpiFamilies)
include(MpiFunctions)

set(CPP "${PROJECT_SOURCE_DIR}/src/main/cpp")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${LIBRARY_OUTPUT}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${LIBRARY_OUTPUT}")
include_directories("${CPP}")

include_directories(SYSTEM "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux")
add_compile_definitions(RANKGAUGE_VERSION="${RANKGAUGE_VERSION}")

# Sets `variable` to the sources in some folders.
function(sources_of variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "${CPP}/\\1/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB found CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

sources_of(sources base)
add_library(base STATIC ${sources})

include(Cupti)
include(Quantities)
include(Recorder)

# A library takes from these archives only what it uses.
set(per_family abi/predefined environment/mpi_library intercept/awaited intercept/communicators
  intercept/match_entries run/mpi_gather)
list(TRANSFORM per_family REPLACE "(.+)" "${CPP}/\\1.cpp")
sources_of(sources environment run sampling stacks status)
list(REMOVE_ITEM sources ${per_family})
add_library(common STATIC ${sources})
target_link_libraries(common PUBLIC base)

add_library(rankgauge_injection SHARED ${CPP}/gpu/injection.cpp)
target_link_libraries(rankgauge_injection PRIVATE recorder)

sources_of(sources watcher)
add_executable(rankgauge-watcher $<TARGET_OBJECTS:recorder_objects> ${sources})
target_link_libraries(rankgauge-watcher PRIVATE common)

add_library(rankgauge_kernels SHARED
  ${CPP}/kernels/device_launch.cpp ${CPP}/kernels/launch.cpp ${CPP}/kernels/stream.cpp)
function(add_stream_loops set)
  add_library(loops_${set} OBJECT ${CPP}/kernels/stream_loops.cpp)
  target_compile_definitions(loops_${set} PRIVATE RANKGAUGE_LOOP=${set}Loop)
  target_compile_options(loops_${set} PRIVATE -falign-loops=64 ${ARGN})
  target_link_libraries(rankgauge_kernels PRIVATE loops_${set})
endfunction()
add_stream_loops(plain)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_stream_loops(avx2 -mavx2 -mfma)
  add_stream_loops(avx512 -mavx512f)
endif()
target_link_libraries(rankgauge_kernels PRIVATE kernels_jni)
target_compile_options(rankgauge_kernels PRIVATE -fopenmp)
target_link_options(rankgauge_kernels PRIVATE -fopenmp LINKER:--no-undefined)

javacpp_generate(core_jni CLASSES Boot Recorder
  HEADERS jni/boot.h jni/recording.h recorder/control.h gpu/tracing_control.h)
javacpp_generate(kernels_jni CLASSES Kernels HEADERS kernels/kernels.h)
javacpp_generate(mpi_jni CLASSES Binding
  HEADERS jni/binding.h abi/predefined.h bench/mpi_loops.h collectives/algorithms.h)

sources_of(sources jni/boot)
add_library(rankgauge_boot SHARED ${sources})
# A fused multiply-add would round differently from Java.
set_source_files_properties(${CPP}/jni/boot/arithmetic.cpp PROPERTIES
  COMPILE_OPTIONS "-ffp-contract=off;-fno-lto;-funroll-loops")
target_link_libraries(rankgauge_boot PRIVATE core_jni common recorder)
inline_into_jni(rankgauge_boot core_jni)
target_link_options(rankgauge_boot PRIVATE LINKER:--no-undefined)

# What the hooks of all families share.
add_library(hooks_common OBJECT ${CPP}/intercept/measured_rank.cpp ${CPP}/intercept/unseen_teams.cpp)

find_mpi_families(FAMILIES)
# An earlier build may have had another family, or another recorder.
file(GLOB stale "${LIBRARY_OUTPUT}/librankgauge_*_*")
list(JOIN FAMILIES "|" current)
list(FILTER stale EXCLUDE REGEX "(_(${current})|${RECORDER})[.]so$")
if(stale)
  file(REMOVE ${stale})
endif()

foreach(family IN LISTS FAMILIES)
  list_mpi_functions(functions ${MPI_${family}_COMPILER})
  write_mpi_functions("${PROJECT_BINARY_DIR}/${family}" ${functions})
  list(APPEND all_functions ${functions})

  # No library names libmpi, whose soname varies: it is open already when they are loaded.
  add_library(common_${family} STATIC ${per_family})
  target_include_directories(common_${family} SYSTEM PUBLIC
    ${MPI_${family}_INCLUDES} "${PROJECT_BINARY_DIR}/${family}")
  target_link_libraries(common_${family} PUBLIC common recorder)

  add_library(rankgauge_hooks_${family} SHARED
    ${CPP}/intercept/fortran_hooks.cpp ${CPP}/intercept/hooks.cpp ${CPP}/intercept/lifecycle_hooks.cpp)
  target_link_libraries(rankgauge_hooks_${family} PRIVATE hooks_common common_${family})

  write_weak_mpi("${PROJECT_BINARY_DIR}/${family}" ${MPI_${family}_COMPILER})
  foreach(target common_${family} rankgauge_hooks_${family})
    target_compile_options(${target} PRIVATE "SHELL:-include weak_mpi.h")
  endforeach()

  # Packing a call's arguments into vectors only delays the loads that follow.
  target_compile_options(rankgauge_hooks_${family} PRIVATE -fno-tree-slp-vectorize)

  sources_of(sources bench collectives jni/mpi)
  add_library(rankgauge_mpi_${family} SHARED ${sources})
  target_link_libraries(rankgauge_mpi_${family} PRIVATE mpi_jni common_${family})
  inline_into_jni(rankgauge_mpi_${family} mpi_jni)

  add_library(rankgauge_yardstick_${family} SHARED ${CPP}/bench/yardstick/serve_loops.cpp)
  target_include_directories(rankgauge_yardstick_${family} SYSTEM PRIVATE ${MPI_${family}_INCLUDES})
endforeach()

add_executable(rankgauge-yardstick ${CPP}/bench/yardstick/main.cpp)

# A probe that is built on an MPI without sessions may run on one that has them.
list(APPEND all_functions Session_init:3 Session_finalize:1)
list(REMOVE_DUPLICATES all_functions)
list(SORT all_functions)
write_mpi_functions("${PROJECT_BINARY_DIR}/all" ${all_functions})
write_fortran_entries("${PROJECT_BINARY_DIR}/all" ${all_functions})
sources_of(sources preload)
add_library(rankgauge_probe SHARED ${sources} ${CPP}/intercept/ompt_tool.cpp ${CPP}/intercept/region_marks.cpp)
target_include_directories(rankgauge_probe SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/all")
target_compile_options(rankgauge_probe PRIVATE -fno-exceptions)
target_link_libraries(rankgauge_probe PRIVATE common recorder)

include(Launcher)
