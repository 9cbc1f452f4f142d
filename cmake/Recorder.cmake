# The recorder's library, which the probe and the jar share if their interfaces are the same. A hash
# of the interface is in its name and in the version of its symbols, so that those of different
# releases load side by side.
set(interface gpu/tracing_control.h recorder/clock.h recorder/common_clock.h recorder/control.h
  recorder/counter.h recorder/interface.h recorder/match_table.h recorder/pending_call.h recorder/quantities.inc
  recorder/records.h recorder/thread_counters.h)
list(TRANSFORM interface PREPEND "${CPP}/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${interface})
set(hash "${RANKGAUGE_VERSION}")
foreach(header IN LISTS interface)
  file(READ "${header}" header_text)
  string(SHA256 hash "${hash}${header_text}")
endforeach()
string(SUBSTRING ${hash} 0 8 hash)
set(RECORDER rankgauge_recorder_${hash})
configure_file(src/main/templates/RecorderName.java.in
  "${JAVA_OUTPUT}/io/github/rankgauge/natives/RecorderName.java" @ONLY)
file(CONFIGURE OUTPUT recorder.map @ONLY CONTENT
  "@RECORDER@ { global: extern \"C++\" { rankgauge::recorder::*; rankgauge::gpu::*; }; local: *; };")

sources_of(sources recorder gpu)
list(FILTER sources EXCLUDE REGEX "/gpu/(injection|${UNUSED_GPU_SOURCES})[.]cpp$")
add_library(recorder_objects OBJECT ${sources})
target_compile_options(recorder_objects PRIVATE -fno-exceptions -fno-semantic-interposition)
target_include_directories(recorder_objects SYSTEM PRIVATE ${CUPTI_INCLUDES})

add_library(recorder SHARED $<TARGET_OBJECTS:recorder_objects>)
set_target_properties(recorder PROPERTIES OUTPUT_NAME ${RECORDER}
  EXPORTS "${PROJECT_BINARY_DIR}/recorder.map")
target_link_libraries(recorder PRIVATE base)
# Threads that have recorded run its code when they exit.
target_link_options(recorder PRIVATE LINKER:-z,nodelete,-Bsymbolic-functions)
