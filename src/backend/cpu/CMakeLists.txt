target_sources(glc_core PRIVATE cpu.c)

function(add_kernels set)
  foreach(real float double)
    set(name glc_kernels_${set}_${real})
    add_library(${name} OBJECT kernels.c tensor_kernels.c)
    target_link_libraries(${name} PRIVATE glc_flags)
    target_compile_definitions(${name} PRIVATE GLC_REAL=${real} GLC_KERNELS=${name}
                               GLC_TENSOR_KERNELS=${name}_tensor)
    target_compile_options(${name} PRIVATE -ffp-contract=fast -fno-trapping-math ${ARGN})
    target_sources(glc_core PRIVATE $<TARGET_OBJECTS:${name}>)
  endforeach()
endfunction()

add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_kernels(avx2 -mavx2 -mfma)
  add_kernels(avx512 -mavx512f -mfma -mprefer-vector-width=512)
endif()
if(GLC_SANITIZE) # fully checked and optimised, each copy would take half a minute to compile
  set_source_files_properties(tensor_kernels.c PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=undefined")
endif()
