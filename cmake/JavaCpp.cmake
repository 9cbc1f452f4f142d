set(PRESET_PACKAGE io.github.rankgauge.natives)

# Makes the object library `target` of JNI code for `HEADERS`, and the Java classes `CLASSES` that
# call it. Each class X is configured by natives/XPreset.java.
function(javacpp_generate target)
  cmake_parse_arguments(ARG "" "" "HEADERS;CLASSES" ${ARGN})
  list(TRANSFORM ARG_HEADERS PREPEND "${CPP}/")
  string(REPLACE "." "/" folder ${PRESET_PACKAGE})
  set(sources "${PROJECT_SOURCE_DIR}/src/main/java/${folder}")
  set(work "${PROJECT_BINARY_DIR}/${target}")
  set(presets "${sources}/WordPreset.java")
  foreach(class IN LISTS ARG_CLASSES)
    list(APPEND presets "${sources}/${class}Preset.java")
    list(APPEND preset_names ${PRESET_PACKAGE}.${class}Preset)
    list(APPEND generated "${JAVA_OUTPUT}/${folder}/${class}.java")
    list(APPEND generated_names ${PRESET_PACKAGE}.${class})
  endforeach()
  set(javac "${JAVA_HOME}/bin/javac" -proc:none -cp "${JAVACPP_JAR}:${work}" -d "${work}")
  set(javacpp "${JAVA_HOME}/bin/java" -XX:TieredStopAtLevel=1 -jar "${JAVACPP_JAR}"
    -classpath "${work}" "-Dplatform.includepath=${CPP}")
  set(jni "${work}/jni${target}.cpp" "${work}/jnijavacpp.cpp")

  add_custom_command(OUTPUT ${jni} ${generated}
    COMMAND ${CMAKE_COMMAND} -E rm -rf "${work}"
    COMMAND ${javac} ${presets}
    COMMAND ${javacpp} -nogenerate -d "${JAVA_OUTPUT}" ${preset_names}
    # NativeLibraries does the loading, so that nothing depends on a cache in the home directory.
    COMMAND sed -i "/Loader.load()/d" ${generated}
    COMMAND ${javac} ${generated}
    COMMAND ${javacpp} -nocompile -d "${work}" -o jni${target} ${generated_names}
    DEPENDS ${presets} ${ARG_HEADERS}
    VERBATIM)

  add_library(${target} OBJECT ${jni})
  target_compile_options(${target} PRIVATE -w)
endfunction()

include(CheckIPOSupported)
check_ipo_supported(RESULT CAN_OPTIMIZE_AT_LINKING)

# Lets the functions of `library` become part of the JNI functions of `jni`, which saves each call a
# frame and a shuffle of its arguments.
function(inline_into_jni library jni)
  set_target_properties(${library} ${jni} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION ${CAN_OPTIMIZE_AT_LINKING})
  target_compile_options(${library} PRIVATE -fno-plt)
endfunction()
