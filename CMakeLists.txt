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

add_library(recorder OBJECT
  ${CPP}/recorder/arena.cpp ${CPP}/recorder/calls.cpp ${CPP}/recorder/clock.cpp
  ${CPP}/recorder/collector.cpp ${CPP}/recorder/interface.cpp ${CPP}/recorder/lock.cpp
  ${CPP}/recorder/meter.cpp ${CPP}/recorder/names.cpp ${CPP}/recorder/rank_record.cpp
  ${CPP}/recorder/regions.cpp ${CPP}/recorder/sections.cpp ${CPP}/recorder/state.cpp)
target_compile_options(recorder PRIVATE -fno-exceptions)
target_include_directories(recorder SYSTEM PRIVATE "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux")

# Its soname is the version of its interface: see recorder/interface.h.
add_library(rankgauge_recorder_1 SHARED $<TARGET_OBJECTS:recorder>)
target_link_libraries(rankgauge_recorder_1 PRIVATE ${CMAKE_DL_LIBS})
# Threads that have recorded run its code when they exit.
target_link_options(rankgauge_recorder_1 PRIVATE LINKER:-z,nodelete)

add_library(runfile STATIC
  ${CPP}/environment/facts.cpp ${CPP}/environment/names.cpp ${CPP}/environment/process.cpp
  ${CPP}/environment/memory_limit.cpp ${CPP}/environment/variables.cpp ${CPP}/gpu/driver.cpp
  ${CPP}/recorder/fold.cpp ${CPP}/runfile/catalog.cpp ${CPP}/runfile/json_writer.cpp
  ${CPP}/runfile/earlier_run.cpp ${CPP}/runfile/output_file.cpp ${CPP}/runfile/run_part.cpp
  ${CPP}/runfile/run_writer.cpp)
target_include_directories(runfile SYSTEM PRIVATE "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux")
target_compile_definitions(runfile PRIVATE RANKGAUGE_VERSION="${RANKGAUGE_VERSION}")

add_executable(rankgauge-watcher $<TARGET_OBJECTS:recorder>
  ${CPP}/watcher/main.cpp ${CPP}/watcher/read_arena.cpp ${CPP}/watcher/snapshot.cpp)
target_link_libraries(rankgauge-watcher PRIVATE runfile ${CMAKE_DL_LIBS})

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
target_link_libraries(rankgauge_kernels PRIVATE kernels_jni ${CMAKE_DL_LIBS})
target_compile_options(rankgauge_kernels PRIVATE -fopenmp)
target_link_options(rankgauge_kernels PRIVATE -fopenmp LINKER:--no-undefined)

javacpp_generate(core_jni HEADERS ${CPP}/boot/boot.h ${CPP}/boot/recording.h CLASSES Boot Recorder)
javacpp_generate(kernels_jni HEADERS ${CPP}/kernels/kernels.h CLASSES Kernels)
javacpp_generate(mpi_jni HEADERS ${CPP}/mpi/binding.h CLASSES Binding)

add_library(rankgauge_boot SHARED
  ${CPP}/boot/arenas.cpp ${CPP}/boot/launching.cpp ${CPP}/boot/loading.cpp ${CPP}/boot/memory.cpp
  ${CPP}/boot/recording.cpp ${CPP}/boot/sampling.cpp)
target_include_directories(rankgauge_boot SYSTEM PRIVATE "${JAVA_HOME}/include" "${JAVA_HOME}/include/linux")
target_link_libraries(rankgauge_boot PRIVATE core_jni runfile rankgauge_recorder_1 ${CMAKE_DL_LIBS})
inline_into_jni(rankgauge_boot core_jni)
target_link_options(rankgauge_boot PRIVATE LINKER:--no-undefined)

# What the hooks of all families share.
add_library(probe_common OBJECT
  ${CPP}/probe/job.cpp ${CPP}/probe/job_folder.cpp ${CPP}/probe/job_id.cpp
  ${CPP}/probe/orphan_process.cpp ${CPP}/probe/probe_folder.cpp ${CPP}/probe/stack_tree.cpp
  ${CPP}/probe/symbols.cpp ${CPP}/probe/unseen_teams.cpp ${CPP}/probe/watch.cpp)

find_mpi_families(FAMILIES)
# An earlier build may have had another family.
file(GLOB stale "${LIBRARY_OUTPUT}/librankgauge_mpi_*" "${LIBRARY_OUTPUT}/librankgauge_hooks_*")
list(JOIN FAMILIES "|" current)
list(FILTER stale EXCLUDE REGEX "_(${current})[.]so$")
if(stale)
  file(REMOVE ${stale})
endif()

foreach(family IN LISTS FAMILIES)
  list_mpi_functions(functions ${MPI_${family}_COMPILER})
  write_mpi_functions("${PROJECT_BINARY_DIR}/${family}" ${functions})
  list(APPEND all_functions ${functions})

  # No library names libmpi, whose soname varies: it is open already when they are loaded.
  add_library(gather_${family} STATIC
    ${CPP}/environment/mpi_library.cpp ${CPP}/mpi/gather_run.cpp ${CPP}/mpi/roll_call.cpp)
  target_include_directories(gather_${family} SYSTEM PUBLIC
    ${MPI_${family}_INCLUDES} "${PROJECT_BINARY_DIR}/${family}")
  target_link_libraries(gather_${family} PUBLIC runfile rankgauge_recorder_1)

  add_library(rankgauge_hooks_${family} SHARED
    ${CPP}/probe/fortran_hooks.cpp ${CPP}/probe/hooks.cpp
    ${CPP}/probe/lifecycle_hooks.cpp ${CPP}/probe/stacks.cpp)
  target_link_libraries(rankgauge_hooks_${family} PRIVATE probe_common gather_${family} ${CMAKE_DL_LIBS})

  add_library(rankgauge_mpi_${family} SHARED
    ${CPP}/mpi/communicators.cpp ${CPP}/mpi/datatypes.cpp ${CPP}/mpi/exchanges.cpp
    ${CPP}/mpi/lifecycle.cpp ${CPP}/mpi/monitoring.cpp ${CPP}/mpi/operators.cpp
    ${CPP}/mpi/point_to_point.cpp ${CPP}/mpi/reductions.cpp ${CPP}/mpi/requests.cpp
    ${CPP}/mpi/trials.cpp ${CPP}/mpi/variables.cpp ${CPP}/mpi/windows.cpp
    ${CPP}/mpi/printing.cpp ${CPP}/mpi/yardsticks.cpp
    ${CPP}/collectives/board.cpp ${CPP}/collectives/combine.cpp ${CPP}/collectives/engine.cpp
    ${CPP}/collectives/point_to_point.cpp ${CPP}/collectives/two_level.cpp
    ${CPP}/collectives/within_node.cpp)
  target_link_libraries(rankgauge_mpi_${family} PRIVATE mpi_jni gather_${family} ${CMAKE_DL_LIBS})
  inline_into_jni(rankgauge_mpi_${family} mpi_jni)
endforeach()

# A probe that is built on an MPI without sessions may run on one that has them.
list(APPEND all_functions Session_init:3 Session_finalize:1)
list(REMOVE_DUPLICATES all_functions)
list(SORT all_functions)
write_mpi_functions("${PROJECT_BINARY_DIR}/all" ${all_functions})
write_fortran_entries("${PROJECT_BINARY_DIR}/all" ${all_functions})
add_library(rankgauge_probe SHARED
  ${CPP}/preload/c_entries.cpp ${CPP}/preload/fortran_entries.cpp ${CPP}/preload/hooks_library.cpp
  ${CPP}/preload/launcher_options.cpp ${CPP}/preload/loaded_object.cpp ${CPP}/preload/marks.cpp
  ${CPP}/preload/open_mpi_launcher.cpp ${CPP}/preload/openmp.cpp ${CPP}/preload/redirection.cpp
  ${CPP}/probe/probe_folder.cpp)
target_include_directories(rankgauge_probe SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/all")
target_compile_options(rankgauge_probe PRIVATE -fno-exceptions)
target_link_libraries(rankgauge_probe PRIVATE rankgauge_recorder_1 ${CMAKE_DL_LIBS})

include(GpuProbe)
include(Launcher)
