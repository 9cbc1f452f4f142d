option(RANKGAUGE_STRICT "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH "$ORIGIN")

find_package(Threads REQUIRED)
link_libraries(Threads::Threads ${CMAKE_DL_LIBS})

add_compile_options(-O2 -fopenmp-simd -Wall -Wextra -ffunction-sections -fdata-sections)
if(RANKGAUGE_STRICT)
  add_compile_options(-Werror)
endif()

# These libraries enter processes that bring their own libstdc++, so they carry what they need of it
# and export none of it.
set(exports "$<TARGET_PROPERTY:EXPORTS>")
add_link_options(-static-libstdc++ -static-libgcc
  LINKER:--gc-sections,--as-needed,--discard-all
  "LINKER:--version-script=$<IF:$<BOOL:${exports}>,${exports},${CMAKE_CURRENT_LIST_DIR}/exports.map>")
