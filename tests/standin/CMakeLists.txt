# The CUDA plug-in's own host code and kernel source, linked with a stand-in for NVIDIA's libraries.
add_library(glcnet_standin MODULE algebra.c caller.c launch.c machine.c memory.c streams.c)
target_sources(glcnet_standin PRIVATE entropic.c euclidean.c)
target_include_directories(glcnet_standin SYSTEM PRIVATE ${LAPACKE_INCLUDE_DIR})
target_link_libraries(glcnet_standin PRIVATE glc_cuda_host ${OPENBLAS_LIBRARY} ${LAPACKE_LIBRARY})
# LeakSanitizer can crash on the thread-local storage that dlopen would otherwise allocate.
target_compile_options(glcnet_standin PRIVATE -ftls-model=initial-exec)
target_link_options(glcnet_standin PRIVATE LINKER:--no-undefined)
set_target_properties(glcnet_standin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

glc_add_ring(glcnet_standin $<TARGET_FILE:glcnet_standin>)
if(NCCL_INCLUDE_DIR)
  target_sources(glcnet_standin PRIVATE nccl.c)
endif()

function(add_kernels_twice table source)
  foreach(real float double)
    set(name ${table}_standin_${real})
    add_library(${name} OBJECT ${source})
    target_link_libraries(${name} PRIVATE glc_cuda_host)
    target_compile_definitions(${name} PRIVATE GLC_REAL=${real} GLC_KERNELS=${table}_${real})
    target_compile_options(${name} PRIVATE -Wno-unknown-pragmas)
    target_sources(glcnet_standin PRIVATE $<TARGET_OBJECTS:${name}>)
  endforeach()
endfunction()

add_kernels_twice(glc_cuda_kernels kernels.c)
add_kernels_twice(glc_net_kernels tensor.c)
