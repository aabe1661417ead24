# For a program that needs only the system's C library. The other C libraries are built from the
# sources that tools/setup/sources.sh unpacks, and the C++ ones from this machine's headers.
enable_language(C)
cmake_path(ABSOLUTE_PATH FOXHOUND_SOURCES BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE unpacked)

# A cross compiler must see these, but not the C library beside them.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(name boost cxxopts.hpp fmt nlohmann spdlog)
  file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${headers})
add_library(Boost::headers INTERFACE IMPORTED)

function(library_from_source name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB files ${ARGN})
  add_library(${name} STATIC ${files})
  target_include_directories(${name} SYSTEM PUBLIC ${folder})
  target_compile_options(${name} PRIVATE -w -O2)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
endfunction()

library_from_source(zlib ${unpacked}/zlib adler32.c *compr*.c crc32.c deflate.c inf*.c trees.c zutil.c)
add_library(ZLIB::ZLIB ALIAS zlib)

library_from_source(bzip2 ${unpacked}/bzip2 blocksort.c bzlib.c *compress.c *table.c huffman.c)
add_library(BZip2::BZip2 ALIAS bzip2)

library_from_source(zstd ${unpacked}/libzstd/lib common/*.c decompress/*.c)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)
set(ZSTD_LIBRARY zstd)

if(FOXHOUND_SYZYGY)
  library_from_source(fathom ${unpacked}/fathom/src tbprobe.c)
  target_compile_definitions(fathom PRIVATE TB_NO_THREADS TB_NO_HW_POP_COUNT)
  set(FATHOM_INCLUDE_DIR ${unpacked}/fathom/src)
  set(FATHOM_LIBRARY fathom)
endif()

file(CONFIGURE OUTPUT boost_url.cpp CONTENT "#include <boost/url/src.hpp>\n")
library_from_source(boost_url ${PROJECT_BINARY_DIR} boost_url.cpp)
target_compile_options(boost_url PRIVATE -Og)
target_compile_definitions(boost_url PUBLIC BOOST_URL_NO_LIB)
add_library(Boost::url ALIAS boost_url)

set(OpenMP_CXX_FOUND ON)
set(OpenMP_CXX_FLAGS -fopenmp)
set(OpenMP_CXX_LIBRARIES -l:libgomp.a)
add_link_options($<IF:$<BOOL:${WIN32}>,-static,-static-libstdc++> -static-libgcc)

# The notices of all that is linked in.
foreach(name zlib libzstd bzip2 fathom)
  install(FILES ${unpacked}/${name}/debian/copyright DESTINATION licences RENAME ${name}.txt)
endforeach()
string(REGEX MATCH "^[0-9]+" gcc_release ${CMAKE_CXX_COMPILER_VERSION})
file(GLOB boost_package RELATIVE /usr/share/doc /usr/share/doc/libboost-url[0-9]*-dev)
set(packages ${boost_package} libspdlog-dev libfmt-dev libcxxopts-dev nlohmann-json3-dev gcc-${gcc_release}-base)
if(WIN32)
  list(APPEND packages mingw-w64-common)
endif()
foreach(name ${packages})
  install(FILES /usr/share/doc/${name}/copyright DESTINATION licences RENAME ${name}.txt)
endforeach()
install(FILES /usr/share/common-licenses/GPL-3 DESTINATION licences RENAME GPL-3.txt)
