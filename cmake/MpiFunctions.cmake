# Lists the functions that the probe wraps from mpi.h itself, so that none is forgotten.

# What takes no time and may be called before MPI starts, handle conversions, the tools interface,
# and the one function with variable arguments. The clocks do not return int, and never match.
set(UNWRAPPED "^(T_|Initialized$|Finalized$|Get_version$|Get_library_version$|Pcontrol$|Abi_)")
string(APPEND UNWRAPPED "|_(c2f|f2c|f082c|c2f08|f082f|f2f08|toint|fromint)$")

# Sets `result` to a list of NAME:ARITY.
function(list_mpi_functions result wrapper)
  execute_process(COMMAND ${wrapper} -E -P "${PROJECT_BINARY_DIR}/mpi_header.c"
    OUTPUT_VARIABLE header COMMAND_ERROR_IS_FATAL ANY)
  # Brackets would confuse CMake's lists.
  string(REGEX REPLACE "[][\t\n;]" " " header "${header}")
  string(REGEX MATCHALL " int +PMPI_[A-Za-z0-9_]+ *\\([^)]*\\)" prototypes "${header}")
  foreach(prototype IN LISTS prototypes)
    string(REGEX MATCH "PMPI_([A-Za-z0-9_]+) *\\((.*)\\)" unused "${prototype}")
    set(name ${CMAKE_MATCH_1})
    string(REPLACE "," ";" parameters "${CMAKE_MATCH_2}")
    list(FILTER parameters EXCLUDE REGEX "^ *void *$")
    list(LENGTH parameters arity)
    if(NOT name MATCHES "${UNWRAPPED}")
      list(APPEND functions ${name}:${arity})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES functions)
  set(${result} ${functions} PARENT_SCOPE)
endfunction()

# Writes `folder`/mpi_functions.inc for the NAME:ARITY that follow; see probe/functions.h.
function(write_mpi_functions folder)
  foreach(function IN LISTS ARGN)
    string(REPLACE ":" ";" parts ${function})
    list(GET parts 0 name)
    list(GET parts 1 arity)
    set(arguments "")
    if(arity GREATER 0)
      foreach(position RANGE 1 ${arity})
        list(APPEND arguments a${position})
      endforeach()
    endif()
    list(JOIN arguments ", " arguments)
    string(REPLACE "a" "Word a" parameters "${arguments}")
    string(APPEND text "RANKGAUGE_FUNCTION(${name}, (${parameters}), (${arguments}))\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/mpi_functions.inc" CONTENT "${text}")
endfunction()
