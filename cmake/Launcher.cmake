# The rankgauge command. It holds the probe's files, so that it and the jar are all that is installed.
set(probe_targets rankgauge_probe rankgauge_injection rankgauge_recorder_1 rankgauge-watcher)
foreach(family IN LISTS FAMILIES)
  list(APPEND probe_targets rankgauge_hooks_${family})
endforeach()

foreach(target IN LISTS probe_targets)
  get_target_property(type ${target} TYPE)
  set(name lib${target}.so)
  if(type STREQUAL EXECUTABLE)
    set(name ${target})
  endif()
  string(MAKE_C_IDENTIFIER ${target} id)
  string(APPEND probe_list "RANKGAUGE_FILE(${id}, \"${name}\", \"${LIBRARY_OUTPUT}/${name}\")\n")
  list(APPEND probe_paths "${LIBRARY_OUTPUT}/${name}")
endforeach()
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/launcher/probe_files.inc" CONTENT "${probe_list}" @ONLY)
set_source_files_properties(${CPP}/launcher/probe_files.cpp PROPERTIES OBJECT_DEPENDS "${probe_paths}")

add_executable(rankgauge-launcher
  ${CPP}/launcher/commands.cpp ${CPP}/launcher/java.cpp ${CPP}/launcher/job_environment.cpp
  ${CPP}/launcher/job_process.cpp ${CPP}/launcher/main.cpp ${CPP}/launcher/options.cpp
  ${CPP}/launcher/probe_files.cpp ${CPP}/launcher/run_folder.cpp ${CPP}/launcher/staged_probe.cpp)
add_dependencies(rankgauge-launcher ${probe_targets})
target_include_directories(rankgauge-launcher SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/launcher")
target_link_libraries(rankgauge-launcher PRIVATE runfile ${CMAKE_DL_LIBS})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9)
  target_link_libraries(rankgauge-launcher PRIVATE stdc++fs)
endif()
