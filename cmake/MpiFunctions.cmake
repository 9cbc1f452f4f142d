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

# Sets `result` to "(Word a1, ...), (a1, ...)" for so many arguments.
function(spell_words result arity)
  set(arguments "")
  if(arity GREATER 0)
    foreach(position RANGE 1 ${arity})
      list(APPEND arguments a${position})
    endforeach()
  endif()
  list(JOIN arguments ", " arguments)
  string(REPLACE "a" "Word a" parameters "${arguments}")
  set(${result} "(${parameters}), (${arguments})" PARENT_SCOPE)
endfunction()

# Writes `folder`/mpi_functions.inc for the NAME:ARITY that follow; see intercept/functions.h.
function(write_mpi_functions folder)
  foreach(function IN LISTS ARGN)
    string(REGEX MATCH "(.*):(.*)" unused ${function})
    spell_words(words ${CMAKE_MATCH_2})
    string(APPEND text "RANKGAUGE_FUNCTION(${CMAKE_MATCH_1}, ${words})\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/mpi_functions.inc" CONTENT "${text}")
endfunction()

# Writes `folder`/mpi_fortran.inc likewise; see preload/fortran_entries.cpp. The symbols are spelled as
# gfortran, ifx, flang and nvfortran do. What starts or ends MPI is seen as the C call that it makes.
function(write_fortran_entries folder)
  foreach(function IN LISTS ARGN)
    string(REGEX MATCH "(.*):(.*)" unused ${function})
    set(name ${CMAKE_MATCH_1})
    set(arity ${CMAKE_MATCH_2})
    if(name MATCHES "^(Init|Init_thread|Finalize|Session_init|Session_finalize)$")
      continue()
    endif()
    # The error code, and the lengths of up to two strings.
    math(EXPR arity "${arity} + 3")
    spell_words(words ${arity})
    string(TOLOWER mpi_${name} stem)
    set(endings _ _f08_ _f08ts_)
    if(stem MATCHES "(.*)_c$")
      set(stem ${CMAKE_MATCH_1})
      # MPICH 4.0 has the first two, and later ones the others.
      set(endings _f08_large_ _f08ts_large_ _c_f08_ _c_f08ts_)
    elseif(name MATCHES "^(Alloc_mem|Win_allocate|Win_allocate_shared|Win_shared_query)$")
      list(APPEND endings _cptr_)
    endif()
    foreach(ending IN LISTS endings)
      string(APPEND text "RANKGAUGE_FORTRAN(${stem}${ending}, ${name}, ${words})\n")
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/mpi_fortran.inc" CONTENT "${text}")
endfunction()

# Writes `folder`/weak_mpi.h, which makes every reference to MPI weak; see preload/hooks_library.cpp.
function(write_weak_mpi folder wrapper)
  execute_process(COMMAND ${wrapper} -E -P "${PROJECT_BINARY_DIR}/mpi_header.c"
    OUTPUT_VARIABLE header COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "[][\t\n;]" " " header "${header}")
  string(REGEX MATCHALL "[ *](PMPI_|OMPI_C_|MPIR_|MPI_F_|MPI_F08_|MPI_UNW|MPI_WEI|ompi_)[A-Za-z0-9_]+" names "${header}")
  list(TRANSFORM names REPLACE "^.(.*)" "#pragma weak \\1\n")
  list(REMOVE_DUPLICATES names)
  list(JOIN names "" pragmas)
  file(CONFIGURE OUTPUT "${folder}/weak_mpi.h"
    CONTENT "#pragma GCC system_header\n#include \"abi/family.h\"\n${pragmas}")
endfunction()
